function csvCell(cell) {
  if (typeof cell !== "string") return cell ?? "";
  // A spreadsheet would run text that starts like a formula.
  return '"' + cell.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""') + '"';
}

function csvAddress(spec) {
  const rows = spec.layer.flatMap((layer) => layer.data.values);
  const fields = [...new Set(rows.flatMap(Object.keys))];
  const header = fields.map((field) => spec.encoding[field]?.title || field);
  const lines = [header, ...rows.map((row) => fields.map((field) => row[field]))];
  const csv = lines.map((line) => line.map(csvCell).join(",")).join("\n");
  return URL.createObjectURL(new Blob(["\ufeff" + csv + "\n"], { type: "text/csv" }));
}

async function draw(name, spec) {
  const figure = document.getElementById(name);
  const options = { actions: false, renderer: "svg" };
  const { view } = await vegaEmbed(figure.querySelector(".chart"), structuredClone(spec), options);
  for (const button of figure.querySelectorAll("button")) {
    button.onclick = async () => {
      const format = button.dataset.as;
      const link = document.createElement("a");
      link.href = format === "csv" ? csvAddress(spec) : await view.toImageURL(format, format === "png" ? 3 : 1);
      link.download = name + "." + format;
      link.click();
    };
  }
}

(async () => {
  for (const [name, spec] of Object.entries(JSON.parse(document.getElementById("specs").textContent))) {
    await draw(name, spec).catch(console.error);
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.dataset.drawn = "true";
})();
