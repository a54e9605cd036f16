extraArgs:
  - --a
    - --b
