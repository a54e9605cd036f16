firewall: ""
nodeGroups: []
