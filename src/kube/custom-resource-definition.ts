// What a CustomResourceDefinition says of its versions.
import { child, listAt, stringAt, valueAt, type Json, type KubeObject } from './object.js'

export function versionIn(definition: KubeObject | undefined, version: string): Json | undefined {
  return listAt(definition, 'spec', 'versions').find((one) => child(one, 'name') === version)
}

/** The stored one comes first, since reading it needs no conversion. */
export function servedVersions(definition: KubeObject): string[] {
  const isStored = (version: Json): number => Number(child(version, 'storage') === true)
  return listAt(definition, 'spec', 'versions')
    .filter((version) => child(version, 'served') !== false)
    .toSorted((a, b) => isStored(b) - isStored(a))
    .map((version) => stringAt(version, 'name'))
}

export function openApiSchemaOf(definition: KubeObject | undefined, version: string): Json | undefined {
  return valueAt(versionIn(definition, version), ['schema', 'openAPIV3Schema'])
}

/** Without a conversion webhook, the API server changes nothing but `apiVersion`. */
export function convertsByRenaming(definition: KubeObject | undefined): boolean {
  return definition !== undefined && stringAt(definition, 'spec', 'conversion', 'strategy') !== 'Webhook'
}
