import { manifestFile, timeCommands } from '../commands.js'
import { pathOf, programPath } from '../contenders.js'
import { atLeast, atMost, figure, number } from '../figures.js'
import { deployment, ingress, service, times } from '../objects.js'

export async function measureCheck(scope, { commandRounds }) {
  const manifests = (applications) =>
    manifestFile(scope, times(applications, (n) => [deployment(n), service(2 * n), ingress(2 * n)]).flat())
  const medium = manifests(700)
  const runs = {
    node: { name: '`node -e 0`', command: [process.execPath, '-e', '0'], repeats: 10 },
    one: { name: '`check`, one file', args: ['check', manifests(1)], repeats: 2 },
    own: {
      name: '`check`, one file, with `--policies` and `--config`',
      args: ['check', manifests(1), '--policies', pathOf('own-policies'), '--config', pathOf('config.yaml')],
      repeats: 2,
    },
    medium: { name: '`check`, 2,100 objects', args: ['check', medium] },
    conftest: {
      name: 'conftest, 2,100 objects',
      command: [programPath('conftest'), 'test', '--policy', pathOf('rego/conftest'), medium],
    },
    large: { name: '`check`, 21,000 objects', args: ['check', manifests(7000)] },
  }
  const { secondsOf, ratio } = timeCommands(commandRounds, runs)
  return [
    ...Object.entries(runs).map(([key, { name }]) =>
      figure(name, `${number(secondsOf(key, 'cpu'))} CPU-s; ${number(secondsOf(key, 'clock'))} s on the clock`),
    ),
    atLeast('`check`, speed against conftest, in CPU time', ratio('conftest', 'medium', 'cpu'), 1),
    atLeast('`check`, speed against conftest, on the clock', ratio('conftest', 'medium', 'clock'), 1),
    atMost('`check`, cost of ten times the objects', ratio('large', 'medium', 'cpu'), 10),
    ...['one', 'own'].flatMap((key) => [
      atMost(`${runs[key].name}, against \`node -e 0\` in CPU time`, ratio(key, 'node', 'cpu'), 20),
      atMost(`${runs[key].name}, against \`node -e 0\` on the clock`, ratio(key, 'node', 'clock'), 20),
    ]),
  ]
}
