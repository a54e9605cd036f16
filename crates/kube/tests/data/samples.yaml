# Objects that the API server accepts. The recorder and the tests edit each field of each in turn.
apiVersion: v1
kind: ServiceAccount
metadata: {name: metadata, namespace: default, labels: {app: web}, annotations: {note: text}, finalizers: [example.com/hold]}
automountServiceAccountToken: true
imagePullSecrets: [{name: pull}]
---
apiVersion: v1
kind: Namespace
metadata: {name: namespace}
---
apiVersion: v1
kind: Pod
metadata: {name: container}
spec:
  containers:
  - name: app
    image: app
    imagePullPolicy: Always
    terminationMessagePolicy: File
    args: [run]
    ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}]
    resources:
      limits: {cpu: 500m, memory: 1Gi, example.com/gpu: 1}
      requests: {cpu: 100m, example.com/gpu: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: env}
spec:
  containers:
  - name: app
    image: app
    env:
    - {name: A, value: a}
    - {name: B, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
    - {name: C, valueFrom: {secretKeyRef: {name: keys, key: c}}}
    - {name: D, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
    envFrom: [{prefix: P_, configMapRef: {name: settings}}]
---
apiVersion: v1
kind: Pod
metadata: {name: probes}
spec:
  containers:
  - name: app
    image: app
    livenessProbe:
      httpGet: {path: /, port: http, scheme: HTTP, httpHeaders: [{name: Host, value: web}]}
      periodSeconds: 10
      successThreshold: 1
      terminationGracePeriodSeconds: 5
    readinessProbe: {tcpSocket: {port: 80}, successThreshold: 2}
    startupProbe: {grpc: {port: 80}}
---
apiVersion: v1
kind: Pod
metadata: {name: hooks}
spec:
  containers:
  - name: app
    image: app
    lifecycle: {postStart: {exec: {command: [run]}}, preStop: {sleep: {seconds: 5}}}
---
apiVersion: v1
kind: Pod
metadata: {name: security}
spec:
  containers:
  - name: app
    image: app
    securityContext:
      runAsUser: 1
      privileged: false
      allowPrivilegeEscalation: false
      capabilities: {add: [NET_ADMIN]}
      seccompProfile: {type: Localhost, localhostProfile: own.json}
  securityContext:
    runAsGroup: 1
    fsGroup: 1
    fsGroupChangePolicy: Always
    supplementalGroups: [1]
    seccompProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: apparmor}
spec:
  containers:
  - name: app
    image: app
    securityContext: {appArmorProfile: {type: Localhost, localhostProfile: own}}
---
apiVersion: v1
kind: Pod
metadata: {name: pod}
spec:
  containers:
  - name: app
    image: app
  initContainers: [{name: first, image: app}]
  restartPolicy: Always
  serviceAccountName: app
  priorityClassName: high
  runtimeClassName: sandbox
  activeDeadlineSeconds: 60
  terminationGracePeriodSeconds: 30
  nodeSelector: {pool: main}
  os: {name: linux}
  readinessGates: [{conditionType: example.com/ready}]
  schedulingGates: [{name: example.com/wait}]
---
apiVersion: v1
kind: Pod
metadata: {name: dns}
spec:
  containers:
  - name: app
    image: app
  hostname: web
  subdomain: all
  hostAliases: [{ip: 10.0.0.1, hostnames: [db.local]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.2], searches: [example.com], options: [{name: ndots, value: "2"}]}
---
apiVersion: v1
kind: Pod
metadata: {name: mounts}
spec:
  containers:
  - name: app
    image: app
    volumeMounts: [{name: data, mountPath: /data, subPath: part, mountPropagation: None}]
  volumes: [{name: data, emptyDir: {medium: Memory, sizeLimit: 1Gi}}]
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  containers:
  - name: app
    image: app
  volumes:
  - {name: a, hostPath: {path: /var, type: Directory}}
  - {name: b, secret: {secretName: keys, defaultMode: 420, items: [{key: k, path: k, mode: 256}]}}
  - {name: c, configMap: {name: settings}}
  - {name: d, persistentVolumeClaim: {claimName: data}}
  - {name: e, nfs: {server: files, path: /export}}
  - {name: f, csi: {driver: csi.example.com}}
---
apiVersion: v1
kind: Pod
metadata: {name: projected}
spec:
  containers:
  - name: app
    image: app
  serviceAccountName: app
  volumes:
  - name: a
    projected:
      sources:
      - serviceAccountToken: {path: token, expirationSeconds: 3600}
      - configMap: {name: settings, items: [{key: k, path: k}]}
      - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
  - name: b
    ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: node-affinity}
spec:
  containers:
  - name: app
    image: app
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: pool, operator: In, values: [main]}]
          matchFields: [{key: metadata.name, operator: In, values: [node]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-affinity}
spec:
  containers:
  - name: app
    image: app
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, namespaces: [db], labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 100, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {app: web}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: spread}
spec:
  containers:
  - name: app
    image: app
  tolerations:
  - {key: pool, operator: Equal, value: main, effect: NoExecute, tolerationSeconds: 5}
  - {operator: Exists}
  topologySpreadConstraints:
  - maxSkew: 1
    minDomains: 2
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
    nodeTaintsPolicy: Honor
    matchLabelKeys: [version]
    labelSelector: {matchLabels: {app: web}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: deployment}
spec:
  replicas: 1
  minReadySeconds: 5
  revisionHistoryLimit: 3
  progressDeadlineSeconds: 60
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: replica-set}
spec:
  selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: daemon-set}
spec:
  revisionHistoryLimit: 3
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: stateful-set}
spec:
  replicas: 1
  serviceName: web
  revisionHistoryLimit: 3
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data}]}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: job}
spec:
  backoffLimit: 1
  completions: 1
  activeDeadlineSeconds: 60
  ttlSecondsAfterFinished: 60
  completionMode: NonIndexed
  podReplacementPolicy: Failed
  template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: failure-policy}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [1]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: cron-job}
spec:
  schedule: 0 2 * * *
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 1
  jobTemplate: {metadata: {labels: {app: web}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: budget}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: autoscaler}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
  - {type: Pods, pods: {metric: {name: rate}, target: {type: AverageValue, averageValue: 1k}}}
  - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 10}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: autoscaler-v1}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5, targetCPUUtilizationPercentage: 80}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: priority}
value: 1000
preemptionPolicy: Never
---
apiVersion: v1
kind: Service
metadata: {name: service}
spec:
  type: ClusterIP
  selector: {app: web}
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  internalTrafficPolicy: Local
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  ports:
  - {name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: http}
  - {name: https, port: 443, targetPort: 8443}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Service
metadata: {name: external-name}
spec: {type: ExternalName, externalName: db.example.com}
---
apiVersion: v1
kind: Service
metadata: {name: balancer}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  healthCheckNodePort: 30081
  loadBalancerClass: example.com/lb
  loadBalancerIP: 10.0.0.3
  loadBalancerSourceRanges: [10.0.0.0/8]
  externalIPs: [10.0.0.4]
  ports: [{port: 80, nodePort: 30080}]
---
apiVersion: v1
kind: Service
metadata: {name: ranges, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8}}
spec: {type: LoadBalancer, ports: [{port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: ingress}
spec:
  ingressClassName: nginx
  defaultBackend: {service: {name: web, port: {name: http}}}
  tls: [{hosts: [web.example.com], secretName: tls}]
  rules:
  - host: web.example.com
    http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: ingress-class}
spec: {controller: example.com/ingress}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: policy}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress: [{from: [{podSelector: {}}], ports: [{port: 80, endPort: 90, protocol: TCP}]}]
  egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: dns}]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: claim}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  volumeMode: Filesystem
  dataSource: {kind: PersistentVolumeClaim, name: older}
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: volume}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: csi.example.com, volumeHandle: disk}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: storage-class}
provisioner: csi.example.com
reclaimPolicy: Retain
volumeBindingMode: Immediate
parameters: {type: fast}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config}
data: {a.txt: text}
binaryData: {b.bin: aGk=}
---
apiVersion: v1
kind: Secret
metadata: {name: secret}
type: kubernetes.io/tls
data: {tls.crt: aGk=}
stringData: {tls.key: text}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
stringData: {ssh-privatekey: text}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: app}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: app}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Secret
metadata: {name: old-registry}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: "{}"}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: runtime-class}, handler: sandbox}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota}
spec: {hard: {pods: 10}, scopes: [NotTerminating]}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: limit-range}}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: endpoints}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: lease}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: validating}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: role-binding}
roleRef: {kind: Role, name: view}
subjects: [{kind: ServiceAccount, name: app}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: role}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: cluster-role}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
aggregationRule: {clusterRoleSelectors: [{matchLabels: {app: web}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: binding}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: app, namespace: default}, {apiGroup: rbac.authorization.k8s.io, kind: Group, name: all}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook}
webhooks:
- name: check.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  reinvocationPolicy: Never
  timeoutSeconds: 5
  namespaceSelector: {matchLabels: {checked: "yes"}}
  matchConditions: [{name: always, expression: "true"}]
  clientConfig: {caBundle: aGk=, service: {name: hook, namespace: default, path: /check, port: 443}}
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods], scope: "*"}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status: {type: object, properties: {ready: {type: boolean}}}
          spec:
            type: object
            required: [size, mode]
            properties:
              size: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 100}
              step: {type: integer, multipleOf: 5}
              floor: {type: integer, x-kubernetes-validations: [{rule: self != 13}]}
              count: {type: integer, format: int32}
              ratio: {type: number}
              mode: {type: string, enum: [Fast, Slow], default: Fast}
              interval: {type: string, pattern: '^\d+[sm]$'}
              note: {type: string, nullable: true, minLength: 1, maxLength: 6}
              since: {type: string, format: date-time}
              blob: {type: string, format: byte}
              address: {type: string, format: ipv4}
              address6: {type: string, format: ipv6}
              range: {type: string, format: cidr}
              share: {type: number, allOf: [{minimum: 0}, {maximum: 1, exclusiveMaximum: true}]}
              level: {type: number, enum: [1, 2.5]}
              user: {type: string, not: {enum: [root]}}
              pair: {type: array, maxItems: 2, items: {type: integer}}
              free: {type: object, minProperties: 1, additionalProperties: true}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              labels: {type: object, maxProperties: 2, additionalProperties: {type: string}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: boolean}}}
              bare: {type: object}
              tags: {type: array, minItems: 1, x-kubernetes-list-type: set, items: {type: string}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, protocol]
                items: {type: object, required: [name], properties: {name: {type: string}, protocol: {type: string, default: TCP}}}
              source:
                type: object
                oneOf: [{required: [git]}, {required: [url]}]
                properties: {git: {type: string}, url: {type: string}}
              limits: {type: object, default: {}, properties: {most: {type: integer, default: 1}}}
              inner: {type: object, x-kubernetes-embedded-resource: true, properties: {data: {type: string}}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: widget, labels: {app: web}}
spec:
  size: 1
  count: 1
  ratio: 0.5
  mode: Slow
  interval: 30s
  note: short
  since: "2030-01-02T15:04:05Z"
  blob: aGk=
  port: http
  labels: {a: b}
  extra: {known: true, free: {form: 1}}
  bare: {}
  tags: [a]
  ports: [{name: http}]
  source: {git: main}
  limits: {most: 2}
status: {ready: true}
