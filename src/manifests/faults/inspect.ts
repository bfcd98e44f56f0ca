import type { Kind } from '../../kube/kinds.js'
import type { KubeObject } from '../../kube/object.js'
import type { Version } from '../../kube/version.js'
import { withChange } from '../edit/change.js'
import type { Manifest } from '../parse.js'
import { holdsVariable } from '../variables.js'
import { duplicateKeyFaults } from './duplicate-keys.js'
import type { ManifestFault } from './fault.js'
import { missingNameFaults, unknownKindFaults } from './identity.js'
import { misspeltCustomFields, misspeltFieldFault } from './misspelt-custom-fields.js'
import { removedApiFaults } from './removed-apis.js'
import { compareWithSchema } from './schema-walk.js'
import { withoutSecretText } from './secret-keys.js'
import { unknownFieldFault } from './unknown-fields.js'
import { wrongTypeFault } from './wrong-types.js'

export interface Inspection {
  /** The object with its quoting mended, so that one run reports what policies will say once that is done. */
  readonly object: KubeObject
  /** False if a field is still of the wrong type. Policies may fail on such an object through no fault of theirs. */
  readonly wellTyped: boolean
  faults(target: Version | undefined): ManifestFault[]
}

export function inspect(manifest: Manifest, kind: Kind): Inspection {
  const { unknownFields, wrongTypes } = compareWithSchema(manifest.object, kind)
  const typeFaults = wrongTypes.map((wrongType) => wrongTypeFault(wrongType, manifest))
  let { object } = manifest
  for (const { path, value } of typeFaults) {
    if (value !== undefined) object = withChange(object, { path, value }) as KubeObject
  }
  return {
    object,
    wellTyped: typeFaults.length === 0 || compareWithSchema(object, kind).wrongTypes.length === 0,
    faults: (target) =>
      [
        ...(removedApiFaults(manifest.object, target) ?? unknownKindFaults(manifest.object, target)),
        ...missingNameFaults(manifest.object, kind),
        ...duplicateKeyFaults(manifest),
        ...unknownFields.filter(({ name }) => !holdsVariable(name)).map((field) => unknownFieldFault(field, target)),
        ...misspeltCustomFields(manifest.object, kind).map((field) => misspeltFieldFault(field, kind)),
        ...typeFaults,
      ].map((fault) => withoutSecretText(fault, manifest)),
  }
}
