import { completionHint, didYouMean } from '../../cel/nearest.js'
import { isJsonList, type Json, type JsonObject } from '../../kube/object.js'
import { Site } from '../source/code.js'
import type { Faults } from '../source/faults.js'
import type { ConfigFile, PolicySettings } from '../source/formats.js'
import type { Mode, Policy, Rule } from '../policy-set.js'

/** The operator's settings, as they bear on each policy. */
export class Config {
  constructor(
    private readonly flagMode: Mode | undefined,
    readonly content: ConfigFile = {},
    readonly site = new Site({ file: '', value: {}, locate: () => ({ file: '' }) }),
  ) {}

  get mode(): Mode {
    return this.flagMode ?? this.content.mode ?? 'enforce'
  }

  setsParams(policy: string): boolean {
    return this.settingsFor(policy).params !== undefined
  }

  /** A policy's defaults with the operator's values. */
  paramsFor(policy: string, defaults: JsonObject, faults: Faults): JsonObject {
    return withParams(
      defaults,
      this.settingsFor(policy).params ?? {},
      this.site.at('policies', policy, 'params'),
      faults,
    )
  }

  /** The policies and rules that are enabled, with their modes and actions. */
  apply<Loaded extends Policy>(policies: readonly Loaded[], faults: Faults): Loaded[] {
    const names = policies.map(({ name }) => name)
    faults.map(Object.keys(this.content.policies ?? {}), (name) => {
      requireKnown('policy', name, names, this.site.at('policies', name))
    })
    return policies.flatMap((policy) => {
      const settings = this.settingsFor(policy.name)
      const ruleNames = policy.rules.map(({ name }) => name)
      faults.map(Object.keys(settings.rules ?? {}), (name) => {
        requireKnown('rule', name, ruleNames, this.site.at('policies', policy.name, 'rules', name))
      })
      if (settings.enabled === false) return []
      return { ...policy, rules: policy.rules.flatMap((rule) => this.applyToRule(rule, settings)) }
    })
  }

  private applyToRule(rule: Rule, settings: PolicySettings): Rule[] {
    const own = ownEntry(settings.rules, rule.name)
    if (own?.enabled === false) return []
    const mode = this.flagMode === 'dry-run' ? 'dry-run' : (settings.mode ?? this.mode)
    const action = own?.action ?? settings.action
    // An operator who turns a rule down to a warning wants no denial from it, not even when it breaks.
    const onError = (action === 'warn' || action === 'note') && rule.onError === 'deny' ? 'warn' : rule.onError
    return [{ ...rule, mode, action: action ?? rule.action, onError }]
  }

  private settingsFor(policy: string): PolicySettings {
    return ownEntry(this.content.policies, policy) ?? {}
  }
}

export function withParams(defaults: JsonObject, given: JsonObject, site: Site, faults: Faults): JsonObject {
  const accepted = faults.map(Object.entries(given), ([name, value]) => {
    requireKnown('param', name, Object.keys(defaults), site.at(name))
    const expected = typeName(defaults[name] ?? value)
    if (typeName(value) !== expected) throw site.at(name).error(`The param "${name}" must be ${expected}.`)
    return [name, value] as const
  })
  return { ...defaults, ...Object.fromEntries(accepted) }
}

function ownEntry<Entry>(entries: Readonly<Record<string, Entry>> | null | undefined, name: string): Entry | undefined {
  return entries && Object.hasOwn(entries, name) ? entries[name] : undefined
}

export function requireKnown(what: string, name: string, known: readonly string[], site: Site): void {
  if (known.includes(name)) return
  const listed = known.length > 0 && known.length <= 10 ? ` The choices are ${known.join(', ')}.` : ''
  const hint = completionHint(name, known) || didYouMean(name, known) || listed
  throw site.error(`Unknown ${what} "${name}".${hint}`, 'key')
}

export function typeName(value: Json): string {
  if (value === null) return 'empty'
  if (isJsonList(value)) return 'a list'
  return typeof value === 'object' ? 'a mapping' : `a ${typeof value}`
}
