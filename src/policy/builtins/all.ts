import type { Builtin } from './builtin.js'
import { certificateBuiltins } from './certificates.js'
import { containerBuiltins } from './containers.js'
import { gatewayBuiltins } from './gateways.js'
import { listBuiltins } from './lists.js'
import { networkPolicyBuiltins } from './network-policies.js'
import { pathBuiltins } from './paths.js'
import { searchBuiltins } from './searches.js'
import { selectionBuiltins } from './selection.js'
import { textBuiltins } from './text.js'
import { versionBuiltins } from './versions.js'

export const BUILTINS: readonly Builtin[] = [
  ...containerBuiltins,
  ...versionBuiltins,
  ...selectionBuiltins,
  ...searchBuiltins,
  ...networkPolicyBuiltins,
  ...certificateBuiltins,
  ...pathBuiltins,
  ...gatewayBuiltins,
  ...textBuiltins,
  ...listBuiltins,
]

export const BUILTINS_BY_NAME = new Map(BUILTINS.map((builtin) => [builtin.name, builtin]))
