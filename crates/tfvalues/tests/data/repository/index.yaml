apiVersion: v1
entries:
  app:
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: edc853eedc6536d0118270a709ded719d325aa5dd79656f1959d3547c4de0cf9
    name: app
    urls:
    - app-3.0.0-rc.1.tgz
    version: 3.0.0-rc.1
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: 2eda968feacd9ea828f146fada6c9914ef93b1643a8f1f2654115d1cd117c1c6
    name: app
    urls:
    - app-2.1.0+build.5.tgz
    version: 2.1.0+build.5
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: 198a67232ea8dea51628c9a37fe5d8387205a49463d8390661bd6960b1616dd3
    name: app
    urls:
    - app-v2.0.0.tgz
    version: v2.0.0
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: 8c0b0c7a9166c774ee2a831eb480cde5d45a3e174a4026778989f32b89ddbacc
    name: app
    urls:
    - app-1.2.5.tgz
    version: 1.2.5
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: 950cb1703592cfaef2a516306a3cae2993763e42eb2b7681883449b14b4cf586
    name: app
    urls:
    - app-1.2.tgz
    version: "1.2"
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: 03ba00e592165641e91f35cf355d66f0d778363a7a3a66a02cf1e660d707546e
    name: app
    urls:
    - app-1.1.3.tgz
    version: 1.1.3
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: ac46122f2adb30ba1dd930f5241b8f9def0f2467b2872b43bb6d0e2975313139
    name: app
    urls:
    - app-1.1.0.tgz
    version: 1.1.0
  - apiVersion: v2
    created: "2020-01-01T00:00:00Z"
    digest: 67c559cbd81f77defac777e4bfa0b95c2ec01495d339065c0315b348e9a57042
    name: app
    urls:
    - app-1.0.0.tgz
    version: 1.0.0
generated: "2020-01-01T00:00:00Z"
