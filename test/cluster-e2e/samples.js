// Objects that the scenario sends to the API server.

export const NAMESPACE = 'shop'

const metadata = { name: 'sample', namespace: NAMESPACE }
const labels = { app: 'sample' }

export const hostNetworkPod = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata,
  spec: { hostNetwork: true, containers: [{ name: 'agent', image: 'registry.example/agent:1' }] },
}

export const controllerWithWrongUser = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata,
  spec: {
    selector: { matchLabels: labels },
    template: {
      metadata: { labels },
      spec: {
        securityContext: { runAsUser: 33 },
        containers: [{ name: 'controller', image: 'registry.k8s.io/ingress-nginx/controller:v1.11.2' }],
      },
    },
  },
}

export const faultInKubeSystem = {
  ...controllerWithWrongUser,
  metadata: { ...metadata, namespace: 'kube-system' },
  spec: { ...controllerWithWrongUser.spec, replicas: 0 },
}

export const ingressClass = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'IngressClass',
  metadata: { name: 'nginx' },
  spec: { controller: 'k8s.io/ingress-nginx' },
}

export const classlessIngress = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata,
  spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
}

export const quotaWithoutOwner = { apiVersion: 'v1', kind: 'ResourceQuota', metadata }
