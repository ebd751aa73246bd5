# For `kubectl exec deploy/admin -- pendra ...`. It cannot reach the database, and no command approves.
apiVersion: apps/v1
kind: Deployment
metadata: {name: admin}
spec:
  selector: {matchLabels: {app: admin}}
  template:
    metadata: {labels: {app: admin}}
    spec:
      containers:
        - name: main
          args: [idle]
          resources:
            requests: {cpu: 1m, memory: 32Mi}
            limits: {cpu: "1", memory: 256Mi}
          volumeMounts: [{name: secrets, mountPath: /data/secrets/admin, readOnly: true}]
      volumes: [{name: secrets, secret: {secretName: admin, defaultMode: 0440}}]
