import { expect, test } from 'vitest';
import { project } from '../cli/millrace.js';
import { run } from './support.js';

const row = (object) => new Map(Object.entries(object));
const MD5_OF_1 = 'c4ca4238a0b923820dcc509a6f75849b';

test('a wildcard masks the columns of a file however its header spells them, and says so once', async () => {
  const { run: command } = project({
    'p.yaml': 'stages:\n  - mask: /card*',
    'in.csv': 'ID,CARD_NO,Card Holder,card_type\n1,4111,Al,visa\n2,5500,Bo,amex\n',
  });
  const { stdout, stderr } = await command('run p.yaml -i in.csv');
  expect(JSON.parse(stdout.split('\n')[1])).toEqual({
    ID: '2',
    CARD_NO: 'xxxx',
    'Card Holder': 'xx',
    card_type: 'xxxx',
  });
  expect(stderr.match(/(?<=\/card\* is taken to mean )"[^"]+"/g)).toEqual(['"CARD_NO"', '"Card Holder"']);
});

test.each([
  [{ mask: '/card*' }, { CARD_NO: 'x', n: '2' }],
  [{ hash: { fields: '/card_*', with: 'md5' } }, { CARD_NO: MD5_OF_1, n: '2' }],
  [{ remove: '/card_n?' }, { n: '2' }],
  [{ keep: '/*no' }, { CARD_NO: '1' }],
  [{ convert: { '/card*': 'long' } }, { CARD_NO: 1, n: '2' }],
  [{ replace: { '/card*': 'gone' } }, { CARD_NO: 'gone', n: '2' }],
  [{ set: { '/card*': 'gone' } }, { CARD_NO: 'gone', n: '2' }],
  [{ rename: { '/card_(.*)': '/$1' } }, { NO: '1', n: '2' }],
  [{ rename: { '/([a-z_]+)': '/old_$1' } }, { CARD_NO: '1', old_n: '2' }],
])('%j over a row', async (stage, expected) => {
  const { out, errors } = await run([stage], [row({ CARD_NO: '1', n: '2' })]);
  expect([out.map((each) => Object.fromEntries(each)), errors]).toEqual([[expected], []]);
});

test.each([
  ['/card_no', ['CARD_NO', 'cardNo', 'Card No', 'cardno'], ['card', 'card_no2']],
  ['/card_no', ['card_no'], ['CARD_NO']],
  ['/card*', ['card_no', 'CARD_PIN', 'Card No.', 'card-nº'], ['CARD_NO', 'CARD', 'discard']],
  ['/card_*', ['cardNo', 'CARD PIN'], ['cardinal']],
  ['/*_id', ['userId', 'SHOP ID'], ['paid']],
  ['/*Id', ['userId', 'SHOP_ID'], ['paid']],
  ['/*Id', [], ['paid', 'isValid', 'IS_PAID']],
  ['/ssn*', ['SSN_1', 'SSNLast4'], ['ss_net_paid']],
  ['/ID*', ['ID_1', 'id_2'], ['idle_time']],
  ['/temp*', ['temp1', 'Temp Max', 'template name'], ['attempt']],
  ['/card*', ['CARDNO', 'Cardholder Name'], ['ID']],
  ['/q1_1', ['Q1-1'], ['q11']],
  ['/_*', ['_rev'], ['a_b', 'n']],
  ['/id', ['ID'], ['_id']],
  ['/größe*', ['GRÖßE_CM'], ['n']],
  ["/'a*'", ['A*'], ['AB']],
  ["/id[${f:name() == 'id'}]", [], ['ID']],
])('removing %s takes the members %j and leaves %j', async (path, gone, left) => {
  const record = Object.fromEntries([...gone, ...left].map((name) => [name, '1']));
  const { out } = await run([{ remove: path }], [record]);
  expect(Object.keys(out[0])).toEqual(left);
});

test('mask, hash and remove follow other spellings at any depth, and other stages do not', async () => {
  const stages = [
    { mask: '/users[*]/card' },
    { hash: { fields: '/owner/pin', with: 'md5' } },
    { remove: '/owner/ssn' },
    { convert: { '/count*': 'long' } },
  ];
  const record = { Users: [{ CARD: '41' }, { card: '5' }], OWNER: { Pin: '1', SSN: '2' }, COUNTS: '3' };
  const { out, warnings } = await run(stages, [record]);
  expect(out).toEqual([{ Users: [{ CARD: 'xx' }, { card: 'x' }], OWNER: { Pin: MD5_OF_1 }, COUNTS: '3' }]);
  expect(warnings).toContain('/owner/ssn is taken to mean "SSN" too, which is spelt another way');
});

test('a name that fits only within a word is left, and the warning names it once', async () => {
  const record = () => row({ userId: '1', paid: 'no' });
  const { out, warnings } = await run([{ mask: '/*Id' }, { rename: { '/(.*)Id': '/$1' } }], [record(), record()]);
  expect(Object.fromEntries(out[1])).toEqual({ user: 'x', paid: 'no' });
  expect(warnings).toEqual([
    '/*Id is not taken to mean "paid". If that is meant, write it as it is spelt',
    '/(.*)Id is not taken to mean "paid". If that is meant, write it as it is spelt',
  ]);
});

test.each([
  [{ mask: '/*Number' }, 'CARDNUMBER', row({ ID: '1', CARDNUMBER: '41' })],
  [{ mask: '/*Number' }, 'cardnumber', row({ id: '1', cardnumber: '41' })],
  [{ keep: '/*Number' }, 'CARDNUMBER', row({ ID: '1', CARDNUMBER: '41' })],
  [{ hash: { fields: '/*Number' } }, 'Cardnumber', row({ Id: '1', Cardnumber: '41' })],
  [{ remove: '/user/*Number' }, 'CARDNUMBER', { user: { userId: '1', CARDNUMBER: '41' } }],
  [{ remove: '/card*' }, 'Cardholder Name', row({ id: '1', 'Cardholder Name': 'Al' })],
])('%j refuses a record with %s, which it may or may not mean', async (stage, name, record) => {
  const { out, errors } = await run([stage], [record]);
  expect([out, errors.length]).toEqual([[], 1]);
  expect(errors[0].message).toContain(`means "${name}". If it does, write the path in that letter case`);
});

test.each([
  ['/*NUMBER', 'xx'],
  ['/*_Number', '41'],
  [['/*Number', '/CARDNUMBER'], 'xx'],
])('%j settles whether CARDNUMBER is meant', async (fields, CARDNUMBER) => {
  const { out } = await run([{ mask: { fields } }], [row({ CARDNUMBER: '41', phoneNumber: '5' })]);
  expect(Object.fromEntries(out[0])).toEqual({ CARDNUMBER, phoneNumber: 'x' });
});

test('a header in small letters is still known for one once a column is read under a name with capitals', async () => {
  const { run: command } = project({
    'p.yaml': 'stages:\n  - convert: { /userId: long }\n  - mask: /*Number',
    'in.csv': 'userid,cardnumber\n1,4111\n',
  });
  const { stdout, stderr } = await command('run p.yaml -i in.csv');
  expect(stdout).toBe('');
  expect(stderr).toContain('cannot tell whether /*Number means "cardnumber"');
});

test('a header in capitals is still known for one once some columns are read under other names', async () => {
  const { run: command } = project({
    'p.yaml': 'stages:\n  - convert: { /id: long }\n  - mask: /card*',
    'in.csv': 'ID,CARDNO\n1,4111\n',
  });
  expect(JSON.parse((await command('run p.yaml -i in.csv')).stdout)).toEqual({ id: 1, CARDNO: 'xxxx' });
});

test.each([
  [{ set: { '/cardHash': MD5_OF_1 } }, '/card_*', { cardHash: MD5_OF_1 }],
  [{ hash: { fields: '/card_no', into: '/cardHash', with: 'md5' } }, '/card_*', { cardHash: MD5_OF_1 }],
  [{ rename: { '/card_no': '/cardNo' } }, '/card_no', { cardNo: '1' }],
])('what %j has made is no other spelling of %s', async (stage, path, expected) => {
  expect((await run([stage, { remove: path }], [{ card_no: '1' }])).out).toEqual([expected]);
});

test('a name that only a later stage makes is masked in the data', async () => {
  const stages = [{ mask: '/card_no' }, { set: { '/old': "${record:value('/cardNo')}", '/cardNo': '' } }];
  expect((await run(stages, [{ cardNo: '41' }])).out[0].old).toBe('xx');
});

test('renaming leaves the other spelling of a column that it has found', async () => {
  const { out } = await run([{ rename: { '/a_(.*)': '/$1' } }], [row({ a_x: 1, A_X: 2, A_Y: 3 })]);
  expect(Object.fromEntries(out[0])).toEqual({ x: 1, A_X: 2, Y: 3 });
});
