# The table of internal/reach, to which tests/kubernetes holds these. A connection needs leave at both of its ends.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: deny-all}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# The database.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-postgres}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [init, gateway, curator, writer, responder, analyst, studio, queue]}]}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app: postgres}}}]
      ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: postgres}
spec:
  podSelector: {matchLabels: {app: postgres}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [init, gateway, curator, writer, responder, analyst, studio, queue]}]}}]
      ports: [{port: 5432}]
---
# The broker.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-nats}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [scout, inbox, curator, writer, responder, analyst, studio, queue]}]}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app: nats}}}]
      ports: [{port: 4222}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: nats}
spec:
  podSelector: {matchLabels: {app: nats}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [scout, inbox, curator, writer, responder, analyst, studio, queue]}]}}]
      ports: [{port: 4222}]
---
# The broker's nodes, among themselves.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-nats-routes}
spec:
  podSelector: {matchLabels: {app: nats}}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app: nats}}}]
      ports: [{port: 6222}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: nats-routes}
spec:
  podSelector: {matchLabels: {app: nats}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: nats}}}]
      ports: [{port: 6222}]
---
# The gateway calls each role's service.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-roles}
spec:
  podSelector: {matchLabels: {app: gateway}}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [scout, curator, writer, responder, analyst, studio]}]}}]
      ports: [{port: 7412}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: roles}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [scout, curator, writer, responder, analyst, studio]}]}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: gateway}}}]
      ports: [{port: 7412}]
---
# The studio's stages and the demo are MCP clients.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-mcp}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [studio, admin]}]}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app: gateway}}}]
      ports: [{port: 7410}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: mcp}
spec:
  podSelector: {matchLabels: {app: gateway}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [studio, admin]}]}}]
      ports: [{port: 7410}]
---
# Admin commands.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-commands}
spec:
  podSelector: {matchLabels: {app: admin}}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app: queue}}}]
      ports: [{port: 7412}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: commands}
spec:
  podSelector: {matchLabels: {app: queue}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: admin}}}]
      ports: [{port: 7412}]
---
# Doctor.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-doctor}
spec:
  podSelector: {matchLabels: {app: admin}}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {tier: service}}}]
      ports: [{port: 7413}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: doctor}
spec:
  podSelector: {matchLabels: {tier: service}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: admin}}}]
      ports: [{port: 7413}]
---
# Public addresses only. For a host in PENDRA_ALLOW_HOSTS, add a policy of your own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-internet}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [scout, inbox, studio, queue]}]}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]}
        - ipBlock: {cidr: "2000::/3"}
---
# A lookup is a way out too. NATS's nodes need it to find one another.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-dns}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [scout, inbox, studio, queue, nats]}]}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
          podSelector: {matchLabels: {k8s-app: kube-dns}}
      ports: [{port: 53, protocol: UDP}, {port: 53}]
---
# Agents and people come through a namespace that has this label, such as an Ingress controller's.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: front-of-gateway}
spec:
  podSelector: {matchLabels: {app: gateway}}
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {pendra-front: "true"}}}]
      ports: [{port: 7410}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: front-of-panel}
spec:
  podSelector: {matchLabels: {app: queue}}
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {pendra-front: "true"}}}]
      ports: [{port: 7411}]
---
# Prometheus reads the metrics from a namespace that has this label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: metrics}
spec:
  podSelector: {matchLabels: {tier: service}}
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {pendra-metrics: "true"}}}]
      ports: [{port: 7414}]
