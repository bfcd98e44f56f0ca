// tap puts its module tracker into every process that a test starts, which doubles the time of a command.
import processOnSpawn from 'process-on-spawn'

processOnSpawn.removeAllListeners()
delete process.env.NODE_OPTIONS

// The API server and Helm start a fifth faster if they collect garbage less often.
process.env.GOGC = '400'
