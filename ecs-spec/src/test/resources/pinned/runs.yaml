# The checksums that release 1.0.0 (commit 42d45c2) gives for the specs in this folder, with the seeds 1, 2 and 3.
# Neither they nor the specs may ever change. A write is a rule that runs or is called before that tick.
ants:
  ticks: 60
  checksums: ["9a149dbbe2905058ad6f1088e32c0fc5", "ecffbaeeb66d3182738f18957d434b9c", "a6cc976bd855204fed07ee46e385ee13"]
bank-reserves:
  ticks: 100
  checksums: ["1b34e10854f2db0a198282ba7aaf850c", "ebc740ee5cb25e692586cfc68d45247c", "b8be66755a5d7f5892ec7fcc0c4b763f"]
boids:
  ticks: 40
  checksums: ["8e19aa52e52d785b4febd7e5ffbd8d85", "92ad780dbb24c91638974d977909c7d7", "abe499f8fd8d7b5e036ec9e7e1c0d605"]
epidemic:
  ticks: 60
  checksums: ["e879c3036b05a21bead38b7d88a83973", "6b4db2cd08e7bb3cb660819ef7c08e1c", "a51b35a57275971125dd97b1ac19f6cf"]
epstein:
  ticks: 4
  checksums: ["77d36be59c829654e90b9e97bfe1be1f", "ab3d7538d360eb68017e34659d0a9e7e", "ede2fa9c1fde37293b301d94c6a4604c"]
explosion:
  ticks: 10
  checksums: ["fc391637e10d2f4fd9edc5719cc9d26e", "fc391637e10d2f4fd9edc5719cc9d26e", "fc391637e10d2f4fd9edc5719cc9d26e"]
hex-snowflake:
  ticks: 20
  checksums: ["4a89b41688a3ddac1e9f06a5dbbea8d8", "4a89b41688a3ddac1e9f06a5dbbea8d8", "4a89b41688a3ddac1e9f06a5dbbea8d8"]
orrery:
  ticks: 50
  checksums: ["748a84a134604eca7af70ac69215b905", "748a84a134604eca7af70ac69215b905", "748a84a134604eca7af70ac69215b905"]
preferential:
  ticks: 200
  checksums: ["5216e5d44d87593740e8bc8940c03760", "19c1910212cbb24037b4fe4431457375", "0d1a71ec108a3dd9e3ea52bd58118757"]
queue:
  ticks: 500
  checksums: ["9fd94944a73aae792823eb934b3d4e73", "d9d42693ec51b13071f66f16b6117f19", "a52d15464095208ade85ed9e200b2d02"]
schelling:
  ticks: 20
  checksums: ["0028aefa47e794d2dbcfcc8de0d2de5b", "63cf9c40086e7c4525a2965ae9b1a5bc", "6854a8e68864a0bf43b306031428886e"]
skirmish:
  ticks: 400
  checksums: ["e813d68b33f54b7d3191224e559227c4", "6fc76bb7e794fd0c1e4f4cfc78d7190a", "86a9c5fde756dbc155bc5bf830dcc75f"]
sugarscape:
  ticks: 8
  checksums: ["a8d2726932f8ba218b4dde0cdf23b802", "cae76657c33867c40e9ca5b80529c255", "b1b2ce2e271d35af5b4e8d6e8176244b"]
termites:
  ticks: 300
  checksums: ["b87b2b36cc481e26db8be07fe6a9c19a", "7be2bb3fa0450c678a76faf1c1dddde8", "34673ef67e4bf770feb0fe2b598b45ea"]
walkers:
  ticks: 60
  writes:
    before-5: {call: go, args: {to: [30, 40]}}
    before-50: {with: [speed], where: speed > 5, do: {despawn: self}}
  checksums: ["5dbd435468f586a20030ef8f9dca96c6", "5dbd435468f586a20030ef8f9dca96c6", "5dbd435468f586a20030ef8f9dca96c6"]
warehouse:
  ticks: 300
  writes:
    before-100: {with: [robot], do: {set: {fix: "vec2(random(0, 60), 20)"}}}
  checksums: ["0098edbd5b2f8516f35f181ca8d613e1", "58dd6606e550a1d88fa37ec2cc95e90b", "c9420fcf144da54d54fb41a924d59a46"]
wolf-sheep:
  ticks: 150
  checksums: ["0e3380478a9b9de8312eaba48a877470", "99fbc84282073957472c16226d2e7ed0", "b4415245cece70171ee8277d09424026"]
# These specs use what release 1.1.0 has added, and that release gives their checksums.
ants-1.1:
  ticks: 40
  checksums: ["15b598e43ff5e9e346632327c4ae7974", "2728d4fec414416374d3b15e7588ebd6", "dc9a4482fba3ddc94e6dbf5a30912cc1"]
civil-violence-1.1:
  ticks: 30
  checksums: ["32e7c203a1a602847ad01e4df5d9ab4e", "75bdce1db4fe4f07ae8c154617697356", "ac149a280f80992de7239dc79e47848c"]
maze-1.1:
  ticks: 150
  checksums: ["b2d06258094001a65009acd704650a6d", "5e810122694f182cbdeb4f63703cb4ae", "923b555f259c9127d4cc1487ba90ee9f"]
network-1.1:
  ticks: 60
  checksums: ["aee56d17e434fab8acf6f3e171eb2b66", "c41d1437d8422084894cf306eb0fe29e", "b22354c611f86fbf2eb574dfe0e4e884"]
queue-1.1:
  ticks: 400
  checksums: ["18b90fdb024dbafd75c85759e47f1fa0", "d2f0f0e0db0553cd483423377436af0a", "e08d8f82e3fdc5fcc9bb5742db083800"]
snowflake-1.1:
  ticks: 20
  checksums: ["3c2bc5c5ce55ddffd15b22ae7960bd56", "3c2bc5c5ce55ddffd15b22ae7960bd56", "3c2bc5c5ce55ddffd15b22ae7960bd56"]
sugarscape-1.1:
  ticks: 30
  checksums: ["f463e4f3ced9902c79729e2bd841cfb3", "24d2d00ee0a113efc0ead57463d2d129", "913cbcc3138eed0d2f76a8b48b73431e"]
termites-1.1:
  ticks: 60
  checksums: ["f3de61133d983b786ac84876ab8d7c9c", "573570edbc8e798011e35732b6d4c36d", "374299b13c101596c6137f3e31ae67d1"]
