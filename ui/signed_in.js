// A window whose sign-in has ended shows the sign-in page, and not the last thing that it was sent.
const ASK_EVERY_MS = 20000;

async function askIfSignedIn() {
  const answer = await fetch("/signed-in").catch(() => null);
  if (answer?.status === 401) location.reload();
}

setInterval(askIfSignedIn, ASK_EVERY_MS);
window.addEventListener("focus", askIfSignedIn);
new MutationObserver(askIfSignedIn).observe(document.querySelector('[data-testid="stApp"]'), {
  attributeFilter: ["data-test-connection-state"],
});
