# Each of the services.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  replicas: 2
  strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}
  template:
    metadata: {labels: {tier: service}}
    spec:
      # A post that is on its way out gets time to have its outcome recorded.
      terminationGracePeriodSeconds: 160
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {tier: service}}, matchLabelKeys: [app]}
      containers:
        - name: main
          args: [serve, $(SERVICE)]
          env:
            - {name: PENDRA_MCP, value: "0.0.0.0:7410"}
            - {name: PENDRA_PANEL, value: "0.0.0.0:7411"}
            - {name: PENDRA_RPC, value: "0.0.0.0:7412"}
            - {name: PENDRA_METRICS, value: "0.0.0.0:7414"}
            - {name: PENDRA_NATS_URL, value: "tls://$(NATS_0_SERVICE_HOST):4222,tls://$(NATS_1_SERVICE_HOST):4222,tls://$(NATS_2_SERVICE_HOST):4222"}
            - {name: PGHOST, value: $(POSTGRES_SERVICE_HOST)}
          ports: [{name: metrics, containerPort: 7414}]
          # Only the first probe asks whether it reaches what it needs. If the others did, an outage of
          # PostgreSQL would take away every replica, and with them the message that says what is wrong.
          startupProbe: {exec: {command: [pendra, health, $(SERVICE)]}, periodSeconds: 3, timeoutSeconds: 6, failureThreshold: 200}
          readinessProbe: {tcpSocket: {port: 7413}, periodSeconds: 5, timeoutSeconds: 3}
          livenessProbe: {exec: {command: [pendra, health, --alive, $(SERVICE)]}, periodSeconds: 20, timeoutSeconds: 10}
          # New connections still arrive until every node has heard that the pod is going.
          lifecycle: {preStop: {sleep: {seconds: 5}}}
          resources:
            requests: {cpu: 20m, memory: 64Mi}
            limits: {cpu: "2"}
          volumeMounts: [{name: run, mountPath: /data/run}]
      volumes: [{name: run, emptyDir: {medium: Memory, sizeLimit: 1Mi}}]
