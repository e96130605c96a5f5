import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';

/** Runs examples/spring-users, and manages users through its HTTP API. */
export async function checkUsersApplication(jar: string, cqlPort: string): Promise<void> {
  const application = spawn('java', [
    '-jar',
    jar,
    `--spring.cassandra.contact-points=127.0.0.1:${cqlPort}`,
    '--server.port=0',
  ]);
  let log = '';
  try {
    const port = await new Promise<string>((resolve, reject) => {
      application.stdout.setEncoding('utf8').on('data', (text: string) => {
        log += text;
        const started = /Tomcat started on port (\d+)/.exec(log);
        if (started) resolve(started[1]);
      });
      application.once('error', reject).once('close', () => reject(new Error('The application ended')));
    });
    await manageUsers(`http://127.0.0.1:${port}/users`);
  } catch (cause) {
    throw new Error(log, { cause });
  } finally {
    application.kill();
  }
}

async function manageUsers(url: string): Promise<void> {
  const call = async <Reply>(status: number, method: string, path: string, user?: object): Promise<Reply> => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${url}${path}`, { method, headers, body: JSON.stringify(user) });
    const text = await response.text();
    assert.equal(response.status, status, `${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  };
  const names = async (query: string): Promise<string[]> =>
    (await call<{ name: string }[]>(200, 'GET', query)).map(({ name }) => name).sort();

  const ada = await call<{ id: string }>(201, 'POST', '', { name: 'Ada', age: 36 });
  const mei = await call<{ id: string }>(201, 'POST', '', { name: '杨梅', age: 35 });
  assert.deepEqual(await names(''), ['Ada', '杨梅']);
  assert.deepEqual(await names('?age=36'), ['Ada']);

  await call(200, 'PUT', `/${mei.id}`, { name: 'Mei', age: 36 });
  assert.deepEqual(await call(200, 'GET', `/${mei.id}`), { id: mei.id, name: 'Mei', age: 36 });
  assert.deepEqual(await names('?age=36'), ['Ada', 'Mei']);
  assert.deepEqual(await names('?age=35'), []);

  for (const { id } of [ada, mei]) await call(204, 'DELETE', `/${id}`);
  await call(404, 'PUT', `/${ada.id}`, { name: 'Ada', age: 37 });
  assert.deepEqual(await names(''), []);
}
