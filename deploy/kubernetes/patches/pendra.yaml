# The services and the admin pod.
#
# They find one another by the addresses that Kubernetes puts in each pod's environment, and
# not by name: a pod that may ask the cluster's DNS can carry data out in the names that it asks for.
apiVersion: apps/v1
kind: Deployment
metadata: {name: any, labels: {after-init: "true"}}
spec:
  template:
    spec:
      enableServiceLinks: true
      securityContext: {runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532}
      containers:
        - name: main
          image: pendra
          envFrom: [{configMapRef: {name: settings}}]
          env:
            - name: PENDRA_GATEWAY_URL
              value: http://$(GATEWAY_SERVICE_HOST):7410
            - name: PENDRA_PEERS
              value: >-
                gateway=$(GATEWAY_SERVICE_HOST):7412, scout=$(SCOUT_SERVICE_HOST):7412, inbox=$(INBOX_SERVICE_HOST):7412,
                curator=$(CURATOR_SERVICE_HOST):7412, writer=$(WRITER_SERVICE_HOST):7412, responder=$(RESPONDER_SERVICE_HOST):7412,
                analyst=$(ANALYST_SERVICE_HOST):7412, studio=$(STUDIO_SERVICE_HOST):7412, queue=$(QUEUE_SERVICE_HOST):7412
