// Builds the project's Dockerfile without a registry: its base images are made from this machine's own programs.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const IMAGE_REPOSITORY = 'localhost/portcullis'
export const IMAGE_TAG = 'test'
export const RELEASED_TAG = 'released'
export const PAUSE_IMAGE = 'localhost/pause:test'

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url))
const BUILD_COMMANDS = ['/bin/sh', '/bin/rm', '/bin/chmod', '/usr/bin/env']
const NODE_PREFIX = '/opt/node'

/** Writes a NAME.tar for each image into the directory. `node` is what they run, and `sources` has a folder by tag. */
export function buildImages(directory, node, sources) {
  const storage = ['--root', join(directory, 'images'), '--runroot', join(directory, 'images-run')]
  const buildah = (...args) =>
    execFileSync('buildah', [...storage, '--storage-driver=vfs', ...args], { encoding: 'utf8', stdio: 'pipe' })
  const build = (tag, context, ...args) =>
    buildah('build', '--isolation=chroot', '--pull-never', `--tag=${tag}`, ...args, context)
  const buildFromFiles = (tag, fill, instructions) => {
    const context = join(directory, 'contexts', tag)
    fill(join(context, 'root'))
    writeFileSync(join(context, 'Dockerfile'), ['FROM scratch', 'COPY root /', ...instructions].join('\n'))
    build(tag, context)
  }

  const path = `ENV PATH=${NODE_PREFIX}/bin:/usr/bin:/bin`
  const npmCache = npmSetting('cache')
  mkdirSync(npmCache, { recursive: true })
  buildFromFiles(PAUSE_IMAGE, (root) => copyProgram(root, '/bin/sleep'), ['ENTRYPOINT ["/bin/sleep", "infinity"]'])
  buildFromFiles('localhost/runtime', (root) => copyNode(root, node), [path])
  buildFromFiles('localhost/build', (root) => copyBuildTools(root, node), [
    path,
    'ENV npm_config_cache=/npm-cache npm_config_prefer_offline=true npm_config_audit=false',
    `ENV npm_config_update_notifier=false npm_config_registry=${npmSetting('registry')}`,
    ...(process.env.NODE_EXTRA_CA_CERTS ? ['ENV NODE_EXTRA_CA_CERTS=/extra-ca.pem'] : []),
  ])
  const save = (name, file) => buildah('push', name, `docker-archive:${join(directory, file)}:${name}`)
  save(PAUSE_IMAGE, 'pause.tar')
  const bases = ['--build-arg=BUILD_IMAGE=localhost/build', '--build-arg=RUNTIME_IMAGE=localhost/runtime']
  for (const [tag, source] of Object.entries(sources)) {
    build(`${IMAGE_REPOSITORY}:${tag}`, source, ...bases, `--volume=${npmCache}:/npm-cache`)
    save(`${IMAGE_REPOSITORY}:${tag}`, `${tag}.tar`)
  }
}

function npmSetting(name) {
  return execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim()
}

function copyBuildTools(root, node) {
  copyNode(root, node)
  for (const command of BUILD_COMMANDS) copyProgram(root, command)
  const npm = 'lib/node_modules/npm'
  cpSync(join(prefixOf(node), npm), join(root, NODE_PREFIX, npm), { recursive: true, verbatimSymlinks: true })
  symlinkSync(`../${npm}/bin/npm-cli.js`, join(root, NODE_PREFIX, 'bin/npm'))
  mkdirSync(join(root, 'tmp'))
  if (process.env.NODE_EXTRA_CA_CERTS) copyFile(process.env.NODE_EXTRA_CA_CERTS, join(root, 'extra-ca.pem'))
}

/** Node may find libraries relative to itself, so those under its prefix move with it. */
function copyNode(root, node) {
  const prefix = prefixOf(node)
  const isPrivate = (file) => prefix !== '/usr' && file.startsWith(`${prefix}/`)
  copyFile(node, join(root, NODE_PREFIX, 'bin/node'))
  for (const library of librariesOf(realpathSync(node))) {
    copyFile(library, join(root, isPrivate(library) ? NODE_PREFIX + library.slice(prefix.length) : library))
  }
}

function prefixOf(node) {
  return dirname(dirname(realpathSync(node)))
}

function copyProgram(root, program) {
  for (const file of [program, ...librariesOf(program)]) copyFile(file, join(root, file))
}

function librariesOf(program) {
  return execFileSync('ldd', [program], { encoding: 'utf8' }).match(/\/\S+/g)
}

function copyFile(from, to) {
  cpSync(realpathSync(from), to)
}
