config:
  TEXT: |
    a: b
     c
    	d
