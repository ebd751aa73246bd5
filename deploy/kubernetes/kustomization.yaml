# See docs/kubernetes.md. Run ./make-secrets first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pendra

images:
  - {name: pendra, newName: pendra, newTag: local}
  - {name: postgres, newTag: 18-trixie}
  - {name: nats, newTag: 2-alpine}

resources: [namespace.yaml, policies.yaml, postgres.yaml, nats.yaml, init.yaml, admin.yaml, services.yaml]

patches:
  - {path: patches/service.yaml, target: {kind: Service, labelSelector: tier=service}}
  - {path: patches/deployment.yaml, target: {kind: Deployment, labelSelector: tier=service}}
  - {path: patches/pendra.yaml, target: {kind: Deployment}}
  - {path: patches/hardened.yaml, target: {kind: Deployment|StatefulSet|Job}}

# A generated name ends in a hash of the content, so a change restarts just the pods that it concerns.
configMapGenerator:
  - {name: settings, envs: [settings.env]}

secretGenerator:
  - {name: init, files: [data/secrets/init/secrets.json, data/secrets/init/database-url]}
  - {name: postgres, files: [data/secrets/postgres/password, data/secrets/postgres/tls.pem]}
  - {name: nats, files: [data/secrets/nats/nats.conf, data/secrets/nats/tls.pem, data/secrets/nats/ca.pem]}
  - {name: admin, files: [data/secrets/admin/secrets.json]}
  - {name: gateway, files: [data/secrets/gateway/secrets.json]}
  - {name: scout, files: [data/secrets/scout/secrets.json]}
  - {name: inbox, files: [data/secrets/inbox/secrets.json]}
  - {name: curator, files: [data/secrets/curator/secrets.json]}
  - {name: writer, files: [data/secrets/writer/secrets.json]}
  - {name: responder, files: [data/secrets/responder/secrets.json]}
  - {name: analyst, files: [data/secrets/analyst/secrets.json]}
  - {name: studio, files: [data/secrets/studio/secrets.json]}
  - {name: queue, files: [data/secrets/queue/secrets.json]}
