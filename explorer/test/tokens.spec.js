import {
  button,
  downloadFrom,
  enter,
  expect,
  field,
  stage,
  test,
  YARD,
} from "./support/fixtures.js";

const [READ, WRITE] = ["token-that-only-reads-0123456789", "token-that-also-writes-0123456789"];

// The option gives these tests a service of their own.
test.use({ tokens: { read: READ, write: WRITE } });

test("with tokens on, the page asks for one and never puts it in an address", async ({
  page,
  context,
  service,
  tolerate,
}) => {
  tolerate(/401|403/);
  /** @type {string[]} */
  const addresses = [];
  context.on("request", (request) => addresses.push(request.url()));
  await service.send("POST", "worlds", YARD);
  await page.goto("/#/worlds/yard?panel=events");
  await enter(page, "Token", "a-wrong-one");
  await expect(page.getByRole("alert")).toHaveText("The service refused that token.");
  await enter(page, "Token", READ);
  await expect(stage(page)).toHaveAttribute("data-tick", "0");
  await button(page, "Step").click();
  await expect(page.getByRole("alert")).toContainText("This token may only watch. Forget it");

  await button(page, "Forget the token").click();
  await enter(page, "Token", WRITE);
  await expect(field(page, "Token")).toBeHidden();
  await Promise.all([page.waitForResponse(/\/events/), page.reload()]);
  await button(page, "Step").click();
  await expect(stage(page)).toHaveAttribute("data-tick", "1");
  await expect(page.getByRole("list", { name: "Events" })).toContainText("moved");
  expect(`${(await downloadFrom(page, "Download the samples as CSV")).content}`).toContain(
    "tick,x",
  );
  expect(addresses.join()).toContain("/frames?");
  expect([...addresses, page.url()].join()).not.toContain("token-that");

  const other = await context.newPage();
  await other.goto("/#/worlds/yard");
  await enter(other, "Token", WRITE);
  await button(other, "Forget the token").click();
  await expect(field(page, "Token")).toBeVisible();
});
