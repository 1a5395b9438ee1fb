// Puts the small page's button into another page.

document
  .querySelector("main h1")
  .insertAdjacentHTML(
    "beforebegin",
    '<button type="button" id="add">Add to basket</button><p id="basket">The basket is empty.</p>',
  );
let items = 0;
document.querySelector("#add").addEventListener("click", (event) => {
  if (event.isTrusted) document.querySelector("#basket").textContent = `${++items} in the basket.`;
});
