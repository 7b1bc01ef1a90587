// The page's own words. What is said of a design, a run or a mark comes from the engine.

/** Backquotes enclose code. @param {string} en @param {string} zh @returns {Words} */
function both(en, zh) {
  /** @param {string} text */
  const marked = (text) => text.replace(/`(.*?)`/g, '\x02$1\x03');
  return { en: marked(en), zh: marked(zh) };
}

/**
 * With the values in the places of {0}, {1} and so on.
 * @param {Words} words
 * @param {(string | number | Words)[]} values
 * @returns {Words}
 */
export function filled(words, ...values) {
  /** @param {Language} language */
  const inOne = (language) => words[language].replace(/\{(\d)\}/g, (_, place) => {
    const value = values[place];
    return typeof value === 'object' ? value[language] : String(value);
  });
  return { en: inOne('en'), zh: inOne('zh') };
}

export const WORDS = {
  workbench: both('Workbench', '工作台'),
  course: both('Course', '课程'),
  teacher: both('For teachers', '教师'),
  about: both('About', '关于'),
  otherLanguage: both('中文', 'English'),
  dismiss: both('Close', '关闭'),

  design: both('Design', '设计'),
  editor: both('The lock’s code, in Lua. Ctrl+Enter runs it.', '锁的 Lua 代码。按 Ctrl+Enter 运行。'),
  myLocks: both('My locks', '我的锁'),
  open: both('Open…', '打开…'),
  save: both('Save', '保存'),
  share: both('Link', '分享链接'),
  delete: both('Delete', '删除'),
  reallyDelete: both('Delete {0} from this browser? That cannot be undone.', '要从这个浏览器里删除 {0} 吗？删除后无法恢复。'),
  check: both('Check', '检查'),
  summary: {
    faults: both('faults', '故障'), clients: both('clients', '客户端'), property: both('property', '性质'), recovery: both('recovery', '恢复时限'),
  },
  changeScenario: both('Change', '修改'),
  tour: [
    {
      text: both('This is the usual Redis lock, and here is a run that breaks it. Would it help to renew the lease during the work?',
        '这是最常见的 Redis 锁，下面是一次攻破它的运行。如果在业务执行期间续期，有没有用？'),
      action: both('Try a watchdog', '试试看门狗'),
    },
    {
      text: both('The watchdog renews the lease from a thread of its own. What if the whole process stops?',
        '看门狗用单独的线程续期。可如果整个进程都停住了呢？'),
      action: both('Try a GC pause', '试试 GC 停顿'),
    },
    {
      text: both('A pause stops the watchdog too. Edit the code and check again, or learn the repairs one by one.',
        '停顿时看门狗也停了。你可以修改代码再检查，或者从头学习各种修法。'),
      action: both('Begin the course', '开始课程'),
    },
  ],

  results: both('Results', '结果'),
  verdicts: both('Verdicts', '结论'),
  scenario: both('Scenario', '场景'),
  review: both('Review', '评审'),
  play: both('Play', '亲自调度'),
  marks: both('Marks', '评分'),
  api: both('Lua API', 'Lua API 手册'),
  checkInvitation: both('Check tries every order of commands and faults that the scenario allows. It proves that the lock holds there, or draws a run that breaks it.',
    '“检查”会穷举场景允许的每一种命令和故障的顺序：要么证明锁在这个场景下成立，要么画出一次攻破它的运行。'),
  reviewInvitation: both('A review tries each kind of fault in turn, and finds the shortest safe lease and the longest safe pause. It may take a minute or two.',
    '评审会逐一尝试每种故障，并找出最短的安全过期时间和最长的安全停顿。可能需要一两分钟。'),
  beginReview: both('Review this lock', '评审这把锁'),
  playInvitation: both('You are the scheduler: choose who moves, when time passes and which fault strikes, until the lock breaks. To set the goal, tick that property alone in the scenario.',
    '你来当调度器：决定谁先走、时间何时流逝、发生哪种故障，直到攻破这把锁。想指定目标，请在场景里只勾选那一项性质。'),
  beginPlay: both('Play against this lock', '挑战这把锁'),
  marksInvitation: both('Marking puts your lock to all of the lab’s checks, whatever the scenario says. You may try as often as you like.',
    '评分会用本实验的全部检查项来考察你的锁，与“场景”里的设置无关。可以反复尝试。'),
  stale: both('Stale: the code or the scenario has changed since this result.', '结果已过时：代码或场景之后又改过了。'),
  runAgain: both('Run again', '重新运行'),
  working: both('Working…', '正在运行…'),
  stop: both('Stop', '停止'),
  progress: {
    states: both('{0} states', '已搜索 {0} 个状态'),
    runs: both('{0} of {1} runs', '已运行 {0} / {1} 次'),
    faults: both('{0} of {1} faults', '已尝试 {0} / {1} 种故障'),
    submissions: both('{0} of {1} marked', '已评 {0} / {1} 份'),
  },
  stillSearching: both('The search goes on for the other properties.', '其余性质仍在搜索中。'),
  stopped: both('Stopped. Whatever is not shown here is unknown. Fewer clients or faults make a search shorter.',
    '已停止。这里没有显示的性质，结论都是未知。减少客户端或故障可以缩短搜索。'),
  allVerdicts: both('All verdicts', '全部结论'),
  counterexample: both('Counterexample', '反例'),
  unconfirmed: both('No real server has confirmed this run. To do so on Linux,', '这次运行尚未经真实服务器确认。要在 Linux 上确认，请'),
  saveTrace: both('save its trace and run', '保存运行记录，然后执行'),
  stepsToMistake: both('The steps that led there:', '出错之前的步骤：'),

  faultsLegend: both('What may go wrong', '可能发生的故障'),
  propertiesLegend: both('What must never happen', '绝不能发生的事'),
  sizesLegend: both('How many, and how long', '数量与时长'),
  moreLegend: both('More settings', '更多设置'),
  defaults: both('Back to the defaults', '恢复默认设置'),
  test: both('Search at random', '随机搜索'),
  testHelp: both('For a scenario that is too large to check. To find nothing is then no proof.', '适用于大到无法穷举的场景。没有发现问题并不等于证明。'),

  courseTitle: both('Break a lock, then mend it', '先攻破一把锁，再修好它'),
  courseIntro: both('Each lab takes about half an hour. The first needs no Lua and no Redis.', '每个实验大约半小时。第一个实验不要求会 Lua 或 Redis。'),
  labNumber: both('Lab {0}', '实验 {0}'),
  teachersLab: both('Your teacher’s lab', '老师的实验'),
  startHere: both('Start here', '从这里开始'),
  notBegun: both('Not begun', '未开始'),
  levelsPassed: both('{0} of {1} passed.', '已通过 {0} / {1}。'),
  workIsLocal: both('Your work is kept in this browser alone. Export it before you change browser or computer, or move this file.',
    '你的作业只保存在这个浏览器里。更换浏览器、电脑，或者移动本文件之前，请先导出。'),
  export: both('Export my work', '导出我的作业'),
  import: both('Import…', '导入…'),
  imported: both('The work was imported.', '已导入。'),
  importedOver: both('The work was imported. What you had here before is on the workbench, under My locks: {0}.',
    '已导入。这里原有的代码已存到工作台的“我的锁”里：{0}。'),
  ownLab: both('Open a teacher’s lab…', '打开老师的实验…'),
  handout: both('Handout', '实验说明'),
  task: both('Task', '任务'),
  mustPass: both('Your lock must pass these checks:', '你的锁需要通过这些检查项：'),
  nextPart: both('Go on →', '继续 →'),
  grade: both('Mark my lock', '给我的锁评分'),
  startAgain: both('Start again', '重新开始'),
  handIn: both('Download to hand in', '下载作业文件'),
  keptAsDraft: both('What you had written is on the workbench, under My locks: {0}.', '你原来写的代码已存到工作台的“我的锁”里：{0}。'),
  provisional: both(', of which {0} provisional', '，其中 {0} 分为暂定'),
  passed: both('Full marks. ', '满分！'),
  thinkOn: both('The handout’s last part has a question to think about.', '实验说明的最后还有一道思考题。'),
  begun: both('Begun', '进行中'),
  nextLevel: both('Next lab', '下一个实验'),
  showCounterexample: both('Show the counterexample', '查看反例'),
  backToMarks: both('← Marks and hints', '← 评分与提示'),

  teacherTitle: both('Mark a class', '给全班评分'),
  lab: both('Lab', '实验'),
  shareLab: both('Link for students', '给学生的链接'),
  dropHere: both('Choose the lab, then drop here the zip that Moodle or Canvas exports, a folder, or .lua files. Nothing leaves this computer.',
    '先选择实验，再把 Moodle 或 Canvas 导出的压缩包、文件夹或 .lua 文件拖到这里。任何内容都不会离开这台电脑。'),
  chooseFiles: both('Choose files…', '选择文件…'),
  chooseFolder: both('Choose a folder…', '选择文件夹…'),
  ownLabHelp: both('A lab of your own is a .json file like this one. If its `starter` names a .lua file, choose both.',
    '自己的实验是一个 .json 文件，格式如下。如果它的 `starter` 写的是一个 .lua 文件名，请同时选中这两个文件。'),
  ownLabHeading: both('A lab of your own', '自己出题'),
  labAdded: both('The lab is in the list now.', '实验已加入列表。'),
  tryLab: both('Try it as a student', '以学生身份试做'),
  saveCsv: both('Save the marks as CSV', '把成绩保存为 CSV'),
  classTable: both('The class’s marks', '全班成绩'),
  gradingStopped: both('Stopped. No marks are shown until all are marked.', '已停止。全部评完之后才会显示成绩。'),

  aboutText: both('locklab finds the schedule that breaks a distributed lock. This file has the whole engine, and sends nothing anywhere. The program for Linux can also replay a run on real Redis, and test your own client code.',
    'locklab 用来找出能攻破分布式锁的调度顺序。这个文件包含完整的引擎，不会向任何地方发送数据。Linux 版程序还能在真实的 Redis 上重放一次运行，并测试你自己的客户端代码。'),
  licences: both('Licences', '许可证'),

  link: both('The link', '这个链接'),
  linkCopied: both('The link is copied. ', '链接已复制。'),
  copyThisLink: both('Copy this link. ', '请复制这个链接。'),
  linkIsLocal: both('On another computer, put the part from # on after the address of its locklab.html. ',
    '在别的电脑上使用时，请把 # 及其后面的部分接在那台电脑的 locklab.html 地址之后。'),
  brokenLink: both('This link is damaged, or was cut short. Ask for it again, and copy all of it.', '链接已损坏或不完整。请重新获取，并完整地复制。'),
  laterFormat: both('{0} comes from a later locklab. Open it with the newest locklab.html.', '{0}来自更新版本的 locklab。请用最新的 locklab.html 打开。'),
  noExport: both('{0} is no export of locklab’s work, is damaged, or has over {1} MiB. Nothing was changed. Export it again.',
    '{0} 不是 locklab 导出的作业，或已损坏，或超过了 {1} MiB。没有做任何改动。请重新导出。'),
  noSuchLab: both('This browser has no lab named {0}. Open its file or its link first.', '这个浏览器里没有名为 {0} 的实验。请先打开它的文件或链接。'),
  labIsJson: both('A lab is a .json file. Choose that, with its starter if it names one.', '实验是一个 .json 文件。请选择它；如果它指定了起始文件，请一并选中。'),
  classTooLarge: both('That is over {0} MiB or {1} files, which is the limit here. Leave out what is not to be marked.',
    '超过了 {0} MiB 或 {1} 个文件的上限。请去掉不需要评分的文件。'),
  cannotReadFolder: both('The browser would not read the folder that was dropped. Use Choose a folder.', '浏览器不允许读取拖入的文件夹。请改用“选择文件夹”。'),
  cannotStore: both('This browser will not keep your work: its storage is full or switched off. Save or export it before you leave.',
    '浏览器无法保存你的作业：存储空间已满或被禁用。离开之前请先保存或导出。'),
  oldBrowser: both('This browser cannot run the engine. Use Chrome, Edge, Firefox or Safari of 2024 or later.',
    '这个浏览器无法运行引擎。请使用 2024 年或之后的 Chrome、Edge、Firefox 或 Safari。'),
  engineFailed: both('The engine gave up, perhaps for want of memory. Your text is safe. Try fewer clients or faults. ({0})',
    '引擎中途退出了，可能是内存不足。你的代码没有丢失。请减少客户端或故障后再试。（{0}）'),
};
