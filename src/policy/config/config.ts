import { completionHint, didYouMean } from '../../cel/nearest.js'
import { isJsonList, type Json, type JsonObject } from '../../kube/object.js'
import { Site } from '../source/code.js'
import type { Faults } from '../source/faults.js'
import type { ConfigFile, PolicySettings } from '../source/formats.js'
import type { Mode, Notice, Policy, Rule, RuleName } from '../policy-set.js'
import type { KnownNames } from './known-names.js'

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
  apply<Loaded extends Policy>(policies: readonly Loaded[], known: KnownNames, faults: Faults): Loaded[] {
    faults.map(Object.keys(this.content.policies ?? {}), (policy) => {
      requireKnown('policy', policy, [...known.keys()], this.site.at('policies', policy))
      faults.map(Object.keys(this.settingsFor(policy).rules ?? {}), (name) => {
        requireKnown('rule', name, known.get(policy) ?? [], this.site.at('policies', policy, 'rules', name))
      })
    })
    return policies.flatMap((policy) => {
      const settings = this.settingsFor(policy.name)
      if (settings.enabled === false) return []
      return { ...policy, rules: policy.rules.flatMap((rule) => this.applyToRule(rule, settings)) }
    })
  }

  /** A retired rule can still be switched off, but what took its place never denies. */
  retiredDenialNotices(retired: readonly RuleName[], policies: readonly Policy[]): Notice[] {
    const isCopied = (old: RuleName): boolean =>
      policies.some(({ name, rules }) => name === old.policy && rules.some((rule) => rule.name === old.name))
    const denying = new Set(
      retired.filter((old) => this.treatmentOf(old) === 'deny' && !isCopied(old)).map(({ policy }) => policy),
    )
    return [...denying].map((policy) => ({
      message: 'This "deny" reaches a retired rule. The change that it judged now draws a warning, and is not denied.',
      position: this.site.at('policies', policy).position,
    }))
  }

  private treatmentOf({ policy, name }: RuleName): PolicySettings['action'] | 'off' {
    const settings = this.settingsFor(policy)
    const own = ownEntry(settings.rules, name)
    return settings.enabled === false || own?.enabled === false ? 'off' : (own?.action ?? settings.action)
  }

  private applyToRule(rule: Rule, settings: PolicySettings): Rule[] {
    const action = this.treatmentOf(rule)
    if (action === 'off') return []
    const mode = this.flagMode === 'dry-run' ? 'dry-run' : (settings.mode ?? this.mode)
    // An operator who turns a rule down to a warning wants no denial from it, not even when it breaks.
    const onError = (action === 'warn' || action === 'note') && rule.onError === 'deny' ? 'warn' : rule.onError
    const isQuietAtChanges = rule.replaces?.some((old) => ['off', 'note'].includes(this.treatmentOf(old) ?? ''))
    return [{ isQuietAtChanges, ...rule, mode, action: action ?? rule.action, onError }]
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
