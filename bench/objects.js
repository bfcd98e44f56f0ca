// A healthy cluster of any size, and new objects for it, with the fields that an API server would have filled in.

// The number stays the same as the cluster grows, so a rule that walks a namespace cannot pass for flat.
const NAMESPACES = 10

export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n))

const labelsOf = (n) => ({ 'app.kubernetes.io/name': `app-${n}`, 'app.kubernetes.io/part-of': 'shop' })
const metadataOf = (n, name = `app-${n}`) => ({ name, namespace: `team-${n % NAMESPACES}`, labels: labelsOf(n) })
export const fromField = (name, fieldPath) => ({ name, valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } } })

function container(name, port, variables) {
  const httpGet = { path: '/healthz', port, scheme: 'HTTP' }
  const probe = { httpGet, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }
  return {
    name,
    image: `registry.example.com/shop/${name}:1.4.2`,
    args: [`--listen=:${port}`, '--log-format=json'],
    ports: [{ name, containerPort: port, protocol: 'TCP' }],
    env: times(variables, (n) => ({ name: `SETTING_${n}`, value: `value-of-setting-${n}` })),
    resources: { limits: { memory: '256Mi' }, requests: { cpu: '100m', memory: '128Mi' } },
    volumeMounts: [{ name: 'config', readOnly: true, mountPath: '/etc/app' }],
    livenessProbe: probe,
    readinessProbe: probe,
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
    imagePullPolicy: 'IfNotPresent',
    securityContext: { capabilities: { drop: ['ALL'] }, runAsUser: 1000, allowPrivilegeEscalation: false },
  }
}

function podSpec(containers) {
  return {
    volumes: [{ name: 'config', configMap: { name: 'settings', defaultMode: 420 } }],
    containers,
    restartPolicy: 'Always',
    terminationGracePeriodSeconds: 30,
    dnsPolicy: 'ClusterFirst',
    serviceAccountName: 'default',
    securityContext: {},
    schedulerName: 'default-scheduler',
  }
}

/** Its review takes 6 KB. */
export function pod(n) {
  const spec = podSpec([container('http', 8080, 24), container('proxy', 15001, 12), container('metrics', 9102, 8)])
  return { apiVersion: 'v1', kind: 'Pod', metadata: metadataOf(n, `new-${n}`), spec }
}

export function deployment(n) {
  const template = { metadata: { labels: labelsOf(n) }, spec: podSpec([container('http', 8080, 8)]) }
  const spec = { replicas: 2, selector: { matchLabels: labelsOf(n) }, template }
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: metadataOf(n), spec }
}

/** Two Services select each Deployment. */
export function service(n, name = `service-${n}`) {
  const ports = [{ name: 'http', protocol: 'TCP', port: 80, targetPort: 8080 }]
  const spec = { type: 'ClusterIP', ports, selector: labelsOf(n >> 1), sessionAffinity: 'None' }
  return { apiVersion: 'v1', kind: 'Service', metadata: metadataOf(n >> 1, name), spec }
}

export function ingress(n, name = `ingress-${n}`) {
  const backend = { service: { name: `service-${n}`, port: { number: 80 } } }
  const paths = ['/', '/api'].map((path) => ({ path, pathType: 'Prefix', backend }))
  const annotations = {
    'nginx.ingress.kubernetes.io/proxy-body-size': '8m',
    'nginx.ingress.kubernetes.io/proxy-read-timeout': '120',
  }
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { ...metadataOf(n >> 1, name), annotations },
    spec: { ingressClassName: 'nginx', rules: [{ host: `${name}.shop-example.org`, http: { paths } }] },
  }
}

/** As most users of cert-manager write it. */
export function certifiedIngress(n, name) {
  const { metadata, spec, ...type } = ingress(n, name)
  const annotations = { ...metadata.annotations, 'cert-manager.io/cluster-issuer': 'letsencrypt' }
  const tls = [{ hosts: [spec.rules[0].host], secretName: `${name}-tls` }]
  return { ...type, metadata: { ...metadata, annotations }, spec: { ...spec, tls } }
}

/** As the API server stores it. Each has a host of its own, on the one Gateway. */
export function httpRoute(n, name = `route-${n}`) {
  const group = 'gateway.networking.k8s.io'
  const backendRefs = [{ group: '', kind: 'Service', name: `service-${n}`, port: 80, weight: 1 }]
  const spec = {
    parentRefs: [{ group, kind: 'Gateway', namespace: 'ingress-nginx', name: 'public' }],
    hostnames: [`${name}.shop-example.org`],
    rules: ['/', '/api'].map((value) => ({ matches: [{ path: { type: 'PathPrefix', value } }], backendRefs })),
  }
  return { apiVersion: `${group}/v1`, kind: 'HTTPRoute', metadata: metadataOf(n >> 1, name), spec }
}

function gateway() {
  const apiVersion = 'gateway.networking.k8s.io/v1'
  const listeners = [{ name: 'http', protocol: 'HTTP', port: 80, allowedRoutes: { namespaces: { from: 'All' } } }]
  return [
    { apiVersion, kind: 'GatewayClass', metadata: { name: 'edge' }, spec: { controllerName: 'example.com/edge' } },
    {
      apiVersion,
      kind: 'Gateway',
      metadata: { namespace: 'ingress-nginx', name: 'public' },
      spec: { gatewayClassName: 'edge', listeners },
    },
  ]
}

function issuer() {
  const acme = {
    server: 'https://acme-v02.api.letsencrypt.org/directory',
    privateKeySecretRef: { name: 'account' },
    solvers: [{ http01: { ingress: { ingressClassName: 'nginx' } } }],
  }
  return { apiVersion: 'cert-manager.io/v1', kind: 'ClusterIssuer', metadata: { name: 'letsencrypt' }, spec: { acme } }
}

function node(n) {
  const labels = { 'kubernetes.io/hostname': `node-${n}`, 'kubernetes.io/os': 'linux' }
  return { apiVersion: 'v1', kind: 'Node', metadata: { name: `node-${n}`, labels }, spec: {} }
}

function controller() {
  const labels = { 'app.kubernetes.io/name': 'ingress-nginx' }
  const metadata = { name: 'controller', namespace: 'ingress-nginx', labels }
  const ports = [{ name: 'http', protocol: 'TCP', containerPort: 80 }]
  const container = {
    name: 'controller',
    image: 'registry.k8s.io/ingress-nginx/controller:v1.15.1',
    args: [
      '/nginx-ingress-controller',
      '--controller-class=k8s.io/ingress-nginx',
      '--configmap=ingress-nginx/controller',
    ],
    env: [fromField('POD_NAME', 'metadata.name'), fromField('POD_NAMESPACE', 'metadata.namespace')],
    ports,
  }
  const template = { metadata: { labels }, spec: podSpec([container]) }
  const servicePorts = [{ name: 'http', protocol: 'TCP', port: 80, targetPort: 'http' }]
  const classSpec = { controller: 'k8s.io/ingress-nginx' }
  return [
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { replicas: 2, selector: { matchLabels: labels }, template },
    },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { type: 'NodePort', selector: labels, ports: servicePorts } },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: {} },
    { apiVersion: 'networking.k8s.io/v1', kind: 'IngressClass', metadata: { name: 'nginx' }, spec: classSpec },
  ]
}

/** What every cluster holds besides its applications. */
export function infrastructure() {
  const names = ['ingress-nginx', ...times(NAMESPACES, (n) => `team-${n}`)]
  const namespaces = names.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }))
  return [...namespaces, ...times(20, node), ...controller(), ...gateway(), issuer()]
}
