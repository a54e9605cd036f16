replicas: 1
password: none
bucket: none
