export default async function globalTeardown(): Promise<void> {
  for (const running of globalThis.cloudburstRunning) await running.close();
}
