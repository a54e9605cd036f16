name: web
empty: ""
count: 3
zero: 0
big: 26214400
ratio: 0.25
enabled: true
disabled: false
nothing: null
text: "line one\n\nline three\n"
unicode: "héllo wörld ✓"
template: "{{ .Values.name }}-{{ .Values.missing }}x"
words: [b, a, c, a]
mixed: [1, two, null, true, [3], { k: v }]
none: []
blank: {}
image: { repository: nginx, tag: "1.10", pull: { policy: Always } }
ports:
  - { name: http, port: 80 }
  - { name: https, port: 443 }
