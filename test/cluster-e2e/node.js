// A one-node cluster with real pods. It runs only inside the sandbox, whose end also ends all that is started here.
import { execFile } from 'node:child_process'
import { readdirSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { startControlPlane } from '../support/control-plane.js'
import { startDaemon } from '../support/daemon.js'
import { locatePrograms } from '../support/programs.js'
import { PAUSE_IMAGE } from './images.js'
import { NODE_PROGRAMS, RUNTIME_ROOT } from './machine.js'
import { NODE_ADDRESS } from './sandbox.js'

const POD_NETWORK = '10.244.0.0/24'
const LIBRARIES = join(RUNTIME_ROOT, 'usr/lib', `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`)

/** containerd's own client. */
export function ctr(...args) {
  return promisify(execFile)('ctr', ['--namespace=k8s.io', ...args])
}

/** Resolves with the control plane once the node is ready. The directory holds the images, and gets the logs. */
export async function startNode(directory, moreApiServerArgs) {
  const { paths } = locatePrograms(NODE_PROGRAMS)
  Object.assign(process.env, {
    PATH: [join(RUNTIME_ROOT, 'usr/bin'), join(RUNTIME_ROOT, 'usr/sbin'), process.env.PATH].join(':'),
    LD_LIBRARY_PATH: LIBRARIES,
    XTABLES_LIBDIR: join(LIBRARIES, 'xtables'),
  })
  const start = (name, args, isReady = () => true) =>
    startDaemon(paths[name] ?? name, args, { logFile: join(directory, 'logs', `${name}.log`), isReady })
  const startRuntime = async () => {
    await start('containerd', [`--config=${writeContainerdConfig(directory)}`], () => ctr('version'))
    const archives = readdirSync(directory).filter((file) => file.endsWith('.tar'))
    for (const archive of archives) await ctr('images', 'import', join(directory, archive))
  }

  mkdirSync(join(directory, 'logs'))
  const apiServerArgs = ['--kubelet-preferred-address-types=InternalIP', ...moreApiServerArgs]
  const [plane] = await Promise.all([
    startControlPlane(undefined, { controllerManager: 'all', address: NODE_ADDRESS, apiServerArgs }),
    startRuntime(),
  ])
  const kubeconfig = `--kubeconfig=${plane.kubeconfig}`
  await start('kube-scheduler', [kubeconfig, '--secure-port=0', '--leader-elect=false'])
  const kubeletArgs = [kubeconfig, `--config=${writeKubeletConfig(directory)}`, `--node-ip=${NODE_ADDRESS}`]
  await start('kubelet', kubeletArgs, async () => {
    const { body } = await plane.request('GET', '/api/v1/nodes/node')
    return body.status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True')
  })
  // The last two keep it from changing settings of the real machine.
  const proxyArgs = [`--cluster-cidr=${POD_NETWORK}`, '--oom-score-adj=0', '--conntrack-max-per-core=0']
  await start('kube-proxy', [kubeconfig, '--proxy-mode=iptables', ...proxyArgs])
  return plane
}

function writeContainerdConfig(directory) {
  const networks = join(directory, 'cni')
  const bridge = { type: 'bridge', bridge: 'cni0', isDefaultGateway: true, hairpinMode: true }
  const plugins = [{ ...bridge, ipam: { type: 'host-local', subnet: POD_NETWORK } }]
  mkdirSync(networks)
  writeFileSync(join(networks, 'pods.conflist'), JSON.stringify({ cniVersion: '1.0.0', name: 'pods', plugins }))

  const file = join(directory, 'containerd.toml')
  const lines = [
    'version = 2',
    // These would write to /opt and load a kernel module.
    'disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]',
    '[plugins."io.containerd.grpc.v1.cri"]',
    `sandbox_image = "${PAUSE_IMAGE}"`,
    'restrict_oom_score_adj = true',
    'disable_apparmor = true',
    `cni = { bin_dir = "${join(RUNTIME_ROOT, 'usr/lib/cni')}", conf_dir = "${networks}" }`,
  ]
  writeFileSync(file, lines.join('\n'))
  return file
}

function writeKubeletConfig(directory) {
  const file = join(directory, 'kubelet.json')
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
    // Only the sandbox can reach the kubelet.
    authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
    authorization: { mode: 'AlwaysAllow' },
    cgroupDriver: 'cgroupfs',
    failSwapOn: false,
    oomScoreAdj: 0,
    protectKernelDefaults: true,
    resolvConf: '',
    volumePluginDir: join(directory, 'volume-plugins'),
    // The images cannot be pulled again, however full the machine's disk is.
    imageGCHighThresholdPercent: 100,
    evictionHard: { 'memory.available': '100Mi' },
  }
  writeFileSync(file, JSON.stringify(config))
  return file
}
