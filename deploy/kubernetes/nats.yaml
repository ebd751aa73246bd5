# NATS stores nothing, so it has no volume. This Service gives the nodes their names for one another.
apiVersion: v1
kind: Service
metadata: {name: nats}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: nats}, ports: [{name: routes, port: 6222}]}
---
# These give each node a lasting address, for the services.
apiVersion: v1
kind: Service
metadata: {name: nats-0}
spec: {selector: {statefulset.kubernetes.io/pod-name: nats-0}, ports: [{name: clients, port: 4222}]}
---
apiVersion: v1
kind: Service
metadata: {name: nats-1}
spec: {selector: {statefulset.kubernetes.io/pod-name: nats-1}, ports: [{name: clients, port: 4222}]}
---
apiVersion: v1
kind: Service
metadata: {name: nats-2}
spec: {selector: {statefulset.kubernetes.io/pod-name: nats-2}, ports: [{name: clients, port: 4222}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: nats}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: nats}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nats}
spec:
  replicas: 3
  serviceName: nats
  podManagementPolicy: Parallel
  # A node is ready before it has its routes to the others.
  minReadySeconds: 10
  selector: {matchLabels: {app: nats}}
  template:
    metadata: {labels: {app: nats}}
    spec:
      enableServiceLinks: false
      securityContext: {runAsUser: 65534, runAsGroup: 65534, fsGroup: 65534}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: nats}}}
      containers:
        - name: main
          # The Alpine variant has wget, for the probes: the monitoring port is on loopback only.
          image: nats
          workingDir: /secrets
          command: [nats-server, --config, nats.conf]
          readinessProbe: {exec: {command: [wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]}, periodSeconds: 5, timeoutSeconds: 5}
          livenessProbe: {exec: {command: [wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]}, periodSeconds: 20, timeoutSeconds: 10}
          resources:
            requests: {cpu: 20m, memory: 32Mi}
            limits: {cpu: "1", memory: 512Mi}
          volumeMounts: [{name: secrets, mountPath: /secrets, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: nats, defaultMode: 0440}}]
