import { readFileSync } from 'node:fs';
import { defineConfig } from 'vite';

// A build that a test runner starts would otherwise ship React's slow development version.
process.env.NODE_ENV = 'production';

const NOTICES = 'licenses.md';
const FONTS = ['@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'];

/** Vite lists the licences of bundled code. Fonts enter through style sheets, which it does not see. */
const fontNotices = {
  name: 'font-notices',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const font of FONTS) {
        const license = readFileSync(new URL(`../node_modules/${font}/LICENSE`, import.meta.url), 'utf8');
        bundle[NOTICES].source += `\n## ${font}\n\n${license}`;
      }
    },
  },
};

export default defineConfig({
  base: './',
  logLevel: 'warn',
  plugins: [fontNotices],
  build: {
    outDir: '../dist/studio',
    emptyOutDir: true,
    license: { fileName: NOTICES },
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    // The first versions with light-dark(), which the design tokens use.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    chunkSizeWarningLimit: 700,
    reportCompressedSize: false,
    // Libraries mark themselves "use client" for frameworks that render on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
});
