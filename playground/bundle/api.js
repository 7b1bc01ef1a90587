// The Lua API for the page: its manual, and the names that the editor completes and explains.
import { markdown, projectFile } from './project.js';

/** @param {string} text */
const withCodeMarks = (text) => text.replace(/\[(.*?)\]\(.*?\)/g, '$1').replace(/`(.*?)`/g, '\x02$1\x03');

const commandTable = () => /^\| command .*?\n\n/ms.exec(projectFile('docs/redis.md'))?.[0];

/** Without its link to the other language, and with the commands of Redis. @param {string} file @param {string} heading */
const manualIn = (file, heading) => markdown().parse(
  `${projectFile(file).replace(/^\[.*\]\(lua-api.*\)$/m, '')}\n## ${heading} (docs/redis.md)\n\n${commandTable()}`, { async: false });

/** @returns {Words} */
export const apiManual = () => ({ en: manualIn('docs/lua-api.md', 'All Redis commands'), zh: manualIn('docs/lua-api.zh.md', '全部 Redis 命令，英文') });

/** What the tables of the Chinese manual say of each name in their first column. */
function chineseHelp() {
  const rows = [...projectFile('docs/lua-api.zh.md').matchAll(/^\| (`.*?) \| (.*) \|$/gm)].reverse();
  return new Map(rows.flatMap(([, names, help]) => [...names.matchAll(/`([\w.]+)(?:\(.*?\))?`/g)].map(([, name]) => [name, help])));
}

export function apiNames() {
  const source = projectFile('share/lua/locklab.lua');
  const functions = [...source.matchAll(/((?:^---.*\n)+)function (([\w.]+)\(.*\)) end/gm)].map(([, comment, signature, name]) => (
    { name, signature, en: [...comment.matchAll(/^---([^@].*)/gm)].map(([, line]) => line).join(' ') }));
  const lock = /@class Lock\n((?:---.*\n)+)/.exec(source)?.[1] ?? '';
  const fields = [...lock.matchAll(/@field (\w+)\?? (\S+) ?(.*)/g)].map(([, field, type, en]) => (
    { name: `lock.${field}`, signature: `lock.${field}: ${type}`, en }));
  const chinese = chineseHelp();
  return [...fields, ...functions].map(({ name, signature, en }) => (
    { name, signature, help: { en: withCodeMarks(en), zh: withCodeMarks(chinese.get(name) ?? chinese.get(name.split('.')[0]) ?? en) } }));
}
