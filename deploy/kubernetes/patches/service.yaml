apiVersion: v1
kind: Service
metadata: {name: any}
spec:
  ports:
    - {name: rpc, port: 7412}
    - {name: doctor, port: 7413}
