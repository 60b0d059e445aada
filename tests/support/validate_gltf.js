// Prints the errors that Khronos's validator finds in the files given, one a line.
const fs = require('fs');
const path = require('path');

const prefix = process.env.SCENEPRESS_ENV || path.join(process.execPath, '..', '..');
module.paths.push(path.join(prefix, 'lib', 'node_modules'));
const validator = require('gltf-validator');

const read = (file) => new Uint8Array(fs.readFileSync(file));

async function printErrors(file) {
  const report = await validator.validateBytes(read(file), {
    externalResourceFunction: async (uri) => read(path.join(path.dirname(file), decodeURIComponent(uri))),
  });
  for (const issue of report.issues.messages.filter((message) => message.severity === 0)) {
    console.log(`${file}: ${issue.pointer}: ${issue.code}: ${issue.message}`);
  }
}

(async () => {
  for (const file of process.argv.slice(2)) {
    await printErrors(file).catch((error) => console.log(`${file}: ${error}`));
  }
})();
