// npm's redlock, on as many nodes as --nodes gives.
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
// @ts-expect-error The package does not export its own types.
import Redlock from 'redlock';

const nodes = (process.env.LOCKLAB_REDIS ?? '').split(',').map((url) => new Redis(url));

try {
  const lock = await new Redlock(nodes).acquire(['stock'], 30_000);
  console.log('enter');
  await sleep(5_000);
  console.log('leave');
  await lock.release();
} finally {
  for (const node of nodes) node.disconnect();
}
