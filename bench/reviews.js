// The reviews that are measured beside OPA: quiet ones, and those that are patched, warned of and denied.
import { certifiedIngress, fromField, httpRoute, ingress, pod, times } from './objects.js'

export const REPLICA_SET = { username: 'system:serviceaccount:kube-system:replicaset-controller', groups: [] }
const NGINX = 'nginx.ingress.kubernetes.io'

/** Fifty new objects, each after `edit`. */
function edited(make, edit = () => {}) {
  return times(50, (n) => {
    const object = structuredClone(make(n, `new-${n}`))
    edit(object)
    return object
  })
}

function onHostNetwork(dnsPolicy) {
  return ({ spec }) => {
    Object.assign(spec, { hostNetwork: true, dnsPolicy })
    for (const port of spec.containers.flatMap(({ ports }) => ports)) port.hostPort = port.containerPort
  }
}

function withRegex({ metadata, spec }) {
  Object.assign(metadata.annotations, { [`${NGINX}/use-regex`]: 'true', [`${NGINX}/rewrite-target`]: '/$2' })
  const { http } = spec.rules[0]
  http.paths = ['/shop', '/api'].map((start) => ({
    ...http.paths[0],
    path: `${start}(/|$)(.*)`,
    pathType: 'ImplementationSpecific',
  }))
}

function asControllerOfWrongUser({ spec: { containers } }) {
  containers[0].image = 'registry.k8s.io/ingress-nginx/controller:v1.15.1'
  containers[0].args = ['/nginx-ingress-controller']
  containers[0].env.push(fromField('POD_NAME', 'metadata.name'), fromField('POD_NAMESPACE', 'metadata.namespace'))
  containers[0].securityContext.capabilities.add = ['NET_BIND_SERVICE']
}

const PATCHED = '"patchType"'
const fromReplicaSet = () => ({ userInfo: REPLICA_SET })
const annotated = (key, value) => (object) => (object.metadata.annotations[key] = value)

/** `says` is a part of the answer; without it the answer is silent. `target` is the least rate against OPA's. */
export const POD_REVIEWS = [
  { name: 'Pod', route: '/mutate', objects: edited(pod) },
  { name: 'Pod', route: '/validate', objects: edited(pod) },
  {
    name: "ReplicaSet's hostNetwork Pod, patched",
    route: '/mutate',
    objects: edited(pod, onHostNetwork('ClusterFirst')),
    requestFor: fromReplicaSet,
    says: PATCHED,
  },
  {
    name: "ReplicaSet's hostNetwork Pod",
    route: '/validate',
    objects: edited(pod, onHostNetwork('ClusterFirstWithHostNet')),
    requestFor: fromReplicaSet,
  },
  {
    name: 'hostNetwork Pod that was not patched, warned of',
    route: '/validate',
    objects: edited(pod, onHostNetwork('ClusterFirst')),
    says: 'Not patched on this request',
  },
  {
    name: "Controller's Pod with the wrong user, denied",
    route: '/validate',
    objects: edited(pod, asControllerOfWrongUser),
    says: '"allowed":false',
  },
].map((review) => ({ ...review, target: 4, targetAgainstBare: 0.5 }))

export const ROUTE_REVIEWS = [
  { name: 'Ingress', route: '/mutate', objects: edited(ingress), target: 2 },
  { name: 'Ingress', route: '/validate', objects: edited(ingress), target: 2 },
  { name: 'HTTPRoute', route: '/validate', objects: edited(httpRoute), target: 2 },
  { name: 'Ingress with a certificate', route: '/validate', objects: edited(certifiedIngress), target: 1 },
  { name: 'Ingress with a regex', route: '/validate', objects: edited(ingress, withRegex), target: 1 },
  {
    name: 'Ingress without a class, patched',
    route: '/mutate',
    objects: edited(ingress, ({ spec }) => delete spec.ingressClassName),
    says: PATCHED,
  },
  {
    name: 'Ingress with a misspelt annotation, warned of',
    route: '/validate',
    objects: edited(ingress, annotated(`${NGINX}/ssl-redirct`, 'false')),
    says: 'ssl-redirect',
  },
]
