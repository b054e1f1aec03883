// The real build script of crates/assets, in a project that is small enough to install in a second.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/collector';
import { run, scratchFolder } from '../support/programs';

const PROJECT = {
  'Cargo.toml': 'workspace = { resolver = "3", members = ["crates/assets"] }',
  'crates/assets/Cargo.toml':
    'package = { name = "tiny", edition = "2024" }\nbuild-dependencies.serde_json = "1"',
  'crates/assets/build.rs': readFileSync(join(ROOT, 'crates/assets/build.rs'), 'utf8'),
  'crates/assets/src/main.rs':
    'fn main() { print!(include_str!(concat!(env!("OUT_DIR"), "/web/dashboard"))) }',
  'web/package.json': '{ "scripts": { "build": "true" }, "workspaces": ["demo"] }',
  'web/package-lock.json': JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': { workspaces: ['demo'] },
      demo: {},
      'node_modules/demo': { resolved: 'demo', link: true },
    },
  }),
  'web/tsconfig.json': '',
  'web/demo/package.json': '{}',
  'web/loader/generated': '',
  'web/loader/released': '',
  'web/loader/packages': '',
  'web/loader/package.json': '{ "version": "1.0.0" }',
};

test("cargo install --git never installs an older commit's build", async () => {
  const [project, cwd] = [scratchFolder(), scratchFolder()];
  const commit = async (files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(project, path)), { recursive: true });
      writeFileSync(join(project, path), text);
    }
    const script =
      'git init && git add . && git -c user.name=test -c user.email=test@example.com commit -m test';
    await run('sh', ['-c', script], { cwd: project });
  };
  const install = async (targetDir: string) => {
    const flags = ['--force', '--debug', '--git', `file://${project}`, '--target-dir', targetDir];
    await run('cargo', ['install', ...flags, '--root', cwd], {
      cwd,
      env: { ...process.env, CARGO_HOME: cwd },
    });
    return run(join(cwd, 'bin/tiny'), []);
  };

  await commit({ ...PROJECT, 'web/dashboard': 'old' });
  assert.deepEqual([await install('used'), await install('used')], ['old', 'old']);
  await commit({ 'web/dashboard': 'new' });
  await assert.rejects(install('used'), /holds a build of another checkout/);
  assert.equal(await install('empty'), 'new');
});
