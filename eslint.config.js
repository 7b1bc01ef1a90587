import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', 'locklab-demo/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['reports/web/*.js', 'playground/page/*.js'], languageOptions: { globals: globals.browser } },
  { files: ['examples/*.js', 'playground/bundle/*.js'], languageOptions: { globals: globals.node } },
  { files: ['tests/{benchmarks,browser,playground}/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
