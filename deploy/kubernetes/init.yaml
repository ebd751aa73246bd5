# Runs the migrations and makes the database's roles. No other pod has the owner's password, but PostgreSQL itself.
apiVersion: batch/v1
kind: Job
metadata: {name: init, labels: {app: init}}
spec:
  # It fails until PostgreSQL is up.
  backoffLimit: 10
  # A Job cannot be changed, so it makes way for the next version's.
  ttlSecondsAfterFinished: 600
  template:
    metadata: {labels: {app: init}}
    spec:
      restartPolicy: OnFailure
      enableServiceLinks: true
      securityContext: {runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532}
      containers:
        - name: main
          image: pendra
          args: [init]
          env:
            - {name: PENDRA_DATABASE_URL, valueFrom: {secretKeyRef: {name: init, key: database-url}}}
            - {name: PGHOST, value: $(POSTGRES_SERVICE_HOST)}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {cpu: "2", memory: 256Mi}
          volumeMounts:
            # What it hands out is dropped: the services have the same from make-secrets.
            - {name: dropped, mountPath: /data/secrets}
            - {name: secrets, mountPath: /data/secrets/init, readOnly: true}
      volumes:
        - {name: dropped, emptyDir: {medium: Memory, sizeLimit: 4Mi}}
        - {name: secrets, secret: {secretName: init, defaultMode: 0440}}
