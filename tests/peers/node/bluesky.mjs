// Runs Bluesky's reference PDS and PLC directory, offline, until stdin closes.
// Prints {"url": ...} on one line once they are ready. Data goes under TMPDIR.
import net from 'node:net'

// The servers name no host when they listen, which would mean every interface.
const listen = net.Server.prototype.listen
net.Server.prototype.listen = function (target, ...rest) {
  const address = typeof target === 'object' ? target : { port: target }
  const callbacks = rest.filter((argument) => typeof argument === 'function')
  return listen.call(this, { ...address, host: '127.0.0.1' }, ...callbacks)
}

process.stdin.on('end', () => process.exit(0)).resume()

const { TestNetworkNoAppView } = await import('@atproto/dev-env')
const network = await TestNetworkNoAppView.create({
  pds: {
    // These default to outside names.
    bskyAppViewUrl: undefined,
    bskyAppViewDid: undefined,
    modServiceUrl: undefined,
    modServiceDid: undefined,
    // As on Bluesky's own servers, a login names the account's PDS.
    enableDidDocWithSession: true,
    // A test that knows the key can make tokens that have expired.
    ...(process.env.PDS_JWT_SECRET && { jwtSecret: process.env.PDS_JWT_SECRET }),
  },
})

console.log(JSON.stringify({ url: network.pds.url }))
