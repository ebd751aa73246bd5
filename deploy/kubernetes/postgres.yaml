apiVersion: v1
kind: Service
metadata: {name: postgres}
spec: {selector: {app: postgres}, ports: [{name: postgres, port: 5432}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres}
spec:
  serviceName: postgres
  selector: {matchLabels: {app: postgres}}
  template:
    metadata: {labels: {app: postgres}}
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext: {runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: main
          image: postgres
          args:
            - postgres
            - --ssl=on
            - --ssl_cert_file=/secrets/tls.pem
            - --ssl_key_file=/secrets/tls.pem
            # Room for each service's role to reach its limit.
            - --max_connections=300
            # Statements and the details of errors hold users' text.
            - --log_min_error_statement=panic
            - --log_error_verbosity=terse
          env:
            - {name: POSTGRES_USER, value: pendra}
            - {name: POSTGRES_PASSWORD_FILE, value: /secrets/password}
            - {name: POSTGRES_INITDB_ARGS, value: --auth=scram-sha-256 --encoding=UTF8 --locale=C --data-checksums}
            # One path for every major version, so that a newer one refuses the data rather than starting empty.
            - {name: PGDATA, value: /var/lib/postgresql/pendra}
          # Over TCP, because the image first runs a temporary server that has only a socket.
          # There is no liveness probe: a restart in the middle of a recovery only makes it longer.
          readinessProbe: {exec: {command: [pg_isready, --quiet, --host=127.0.0.1, --username=pendra]}, periodSeconds: 3, timeoutSeconds: 5}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {cpu: "4", memory: 2Gi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: run, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: secrets, secret: {secretName: postgres, defaultMode: 0440}}
        - {name: run, emptyDir: {medium: Memory, sizeLimit: 1Mi}}
        - {name: tmp, emptyDir: {sizeLimit: 64Mi}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
