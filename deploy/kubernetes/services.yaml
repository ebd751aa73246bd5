# What differs between the services. The rest is in patches/.
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: gateway}]
          resources: {limits: {memory: 1Gi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/gateway, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: gateway, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: gateway, labels: {tier: service}}
spec: {selector: {app: gateway}, ports: [{name: web, port: 7410}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: gateway}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: scout, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: scout}}
  template:
    metadata: {labels: {app: scout}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: scout}]
          resources: {limits: {memory: 1Gi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/scout, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: scout, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: scout, labels: {tier: service}}
spec: {selector: {app: scout}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: scout}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: scout}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: inbox, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: inbox}}
  template:
    metadata: {labels: {app: inbox}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: inbox}]
          resources: {limits: {memory: 512Mi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/inbox, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: inbox, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: inbox, labels: {tier: service}}
spec: {selector: {app: inbox}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: inbox}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: inbox}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: curator, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: curator}}
  template:
    metadata: {labels: {app: curator}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: curator}]
          resources: {limits: {memory: 1Gi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/curator, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: curator, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: curator, labels: {tier: service}}
spec: {selector: {app: curator}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: curator}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: curator}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: writer, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: writer}}
  template:
    metadata: {labels: {app: writer}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: writer}]
          resources: {limits: {memory: 256Mi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/writer, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: writer, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: writer, labels: {tier: service}}
spec: {selector: {app: writer}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: writer}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: writer}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: responder, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: responder}}
  template:
    metadata: {labels: {app: responder}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: responder}]
          resources: {limits: {memory: 256Mi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/responder, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: responder, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: responder, labels: {tier: service}}
spec: {selector: {app: responder}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: responder}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: responder}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: analyst, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: analyst}}
  template:
    metadata: {labels: {app: analyst}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: analyst}]
          resources: {limits: {memory: 256Mi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/analyst, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: analyst, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: analyst, labels: {tier: service}}
spec: {selector: {app: analyst}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: analyst}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: analyst}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: studio, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: studio}}
  template:
    metadata: {labels: {app: studio}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: studio}]
          resources: {limits: {memory: 256Mi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/studio, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: studio, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: studio, labels: {tier: service}}
spec: {selector: {app: studio}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: studio}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: studio}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue, labels: {tier: service}}
spec:
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      containers:
        - name: main
          env: [{name: SERVICE, value: queue}]
          resources: {limits: {memory: 1Gi}}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/queue, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: queue, defaultMode: 0440}}]
---
apiVersion: v1
kind: Service
metadata: {name: queue, labels: {tier: service}}
spec: {selector: {app: queue}, ports: [{name: web, port: 7411}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: queue}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: queue}}}
