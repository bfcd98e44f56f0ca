// Small objects that a real API server accepts.

/** It stores `version`, and serves `otherVersions` too. */
export function customResourceDefinition({ group, version, otherVersions = [], kind, plural, namespaced }) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } }
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: { kind, plural },
      versions: [version, ...otherVersions].map((name) => ({ name, served: true, storage: name === version, schema })),
    },
  }
}

/** Lets a ServiceAccount of the default namespace read these resources: everywhere, or in one namespace. */
export function readAccess(account, resources, namespace) {
  const apiVersion = 'rbac.authorization.k8s.io/v1'
  const role = namespace === undefined ? 'ClusterRole' : 'Role'
  const metadata = { name: account, namespace }
  return [
    { apiVersion, kind: role, metadata, rules: [{ apiGroups: ['*'], resources, verbs: ['list', 'watch'] }] },
    {
      apiVersion,
      kind: `${role}Binding`,
      metadata,
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: role, name: account },
      subjects: [{ kind: 'ServiceAccount', namespace: 'default', name: account }],
    },
  ]
}

export const HOST_NETWORK = { hostNetwork: true, containers: [{ name: 'agent', image: 'example.com/agent:1' }] }

/** The pod of an ingress-nginx controller. */
export function controllerPod(runAsUser, image = 'registry.k8s.io/ingress-nginx/controller:v1.13.3') {
  const env = ['name', 'namespace'].map((field) => ({
    name: `POD_${field.toUpperCase()}`,
    valueFrom: { fieldRef: { fieldPath: `metadata.${field}` } },
  }))
  const args = ['/nginx-ingress-controller', '--controller-class=k8s.io/ingress-nginx']
  return { containers: [{ name: 'controller', image, args, env, securityContext: { runAsUser } }] }
}

export function pod(namespace, name, spec) {
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace }, spec }
}

/** A Deployment, unless `kind` says otherwise. */
export function workload(namespace, name, podSpec, { kind = 'Deployment', ...spec } = {}) {
  const labels = { app: name }
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec }, ...spec },
  }
}

export function service(namespace, name, port = 80) {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace },
    spec: { selector: { app: name }, ports: [{ port }] },
  }
}

export function ingress(
  namespace,
  name,
  { host = `${name}.example.com`, backend = name, className, annotations } = {},
) {
  const path = { path: '/', pathType: 'Prefix', backend: { service: { name: backend, port: { number: 80 } } } }
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace, annotations },
    spec: { ingressClassName: className, rules: [{ host, http: { paths: [path] } }] },
  }
}

export function ingressClass(name) {
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'IngressClass',
    metadata: { name },
    spec: { controller: 'k8s.io/ingress-nginx' },
  }
}
