// Textures are painted when the page loads, in greys that materials tint.

import * as THREE from "three";

const size = 256;

function paint(draw: (pen: CanvasRenderingContext2D) => void): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = canvas.getContext("2d");
  if (pen) draw(pen);
  const texture = new THREE.CanvasTexture(canvas);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  return texture;
}

function grey(lightness: number, alpha = 1): string {
  return `hsl(0 0% ${lightness}% / ${alpha})`;
}

function speckle(pen: CanvasRenderingContext2D, count: number, alpha: number): void {
  for (let i = 0; i < count; i++) {
    pen.fillStyle = grey(55 + 45 * Math.random(), alpha);
    pen.fillRect(size * Math.random(), size * Math.random(), 2 + 5 * Math.random(), 2 + 3 * Math.random());
  }
}

/** blocks paints courses of dressed stone, each half a block along from the last. */
function blocks(columns: number, rows: number): THREE.Texture {
  const [width, height] = [size / columns, size / rows];
  return paint((pen) => {
    pen.fillStyle = grey(74);
    pen.fillRect(0, 0, size, size);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const x = (column + (row % 2) / 2) * width;
        pen.fillStyle = grey(90 + 10 * Math.random());
        for (const left of [x, x - size]) pen.fillRect(left + 1, row * height + 1, width - 2, height - 2);
      }
    }
    speckle(pen, 500, 0.1);
  });
}

export const masonry = blocks(4, 8);
export const flagstones = blocks(4, 4);

export const grain = paint((pen) => {
  pen.fillStyle = grey(97);
  pen.fillRect(0, 0, size, size);
  speckle(pen, 1500, 0.2);
});

export const halo = paint((pen) => {
  const middle = size / 2;
  const fade = pen.createRadialGradient(middle, middle, 0, middle, middle, middle);
  fade.addColorStop(0, grey(100));
  fade.addColorStop(0.3, grey(100, 0.55));
  fade.addColorStop(1, grey(100, 0));
  pen.fillStyle = fade;
  pen.fillRect(0, 0, size, size);
});
