// Run as a child process: takes a KubeconfigChoice as its argument, and prints a KubeconfigAnswer.
import { InputError } from '../manifests/input-error.js'
import type { KubeconfigAnswer, KubeconfigChoice } from './credentials.js'
import { readKubeconfig } from './kubeconfig.js'

async function answer(choice: KubeconfigChoice): Promise<KubeconfigAnswer> {
  try {
    return { credentials: await readKubeconfig(choice) }
  } catch (thrown) {
    if (thrown instanceof InputError) return { reason: thrown.reason, position: thrown.position }
    throw thrown
  }
}

process.stdout.write(JSON.stringify(await answer(JSON.parse(process.argv[2] ?? '') as KubeconfigChoice)))
