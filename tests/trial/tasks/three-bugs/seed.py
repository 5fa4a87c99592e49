import shutil

from planted import BUGS
from support import replace, write

shutil.rmtree("build")
for path, right, wrong in BUGS:
    replace(path, right, wrong)
write(
    "repro.mjs",
    """\
import * as THREE from './src/Three.js';

function expect( what, actual, expected ) {

	if ( Math.abs( actual - expected ) < 1e-4 ) return;
	console.log( `${what}: ${actual}, expected ${expected}` );
	process.exitCode = 1;

}

const beam = new THREE.Mesh( new THREE.BoxGeometry() );
beam.scale.z = 20;
beam.updateMatrixWorld();
const click = new THREE.Raycaster( new THREE.Vector3( 0.1, 5, 8 ), new THREE.Vector3( 0, - 1, 0 ) );
expect( 'hits', click.intersectObject( beam ).length, 1 );

function doorAfter( frames ) {

	const door = new THREE.Object3D(), mixer = new THREE.AnimationMixer( door );
	const track = new THREE.NumberKeyframeTrack( '.rotation[y]', [ 0, 1 ], [ 0, 1 ] );
	mixer.clipAction( new THREE.AnimationClip( 'swing', 1, [ track ] ) ).setLoop( THREE.LoopPingPong, Infinity ).play();
	frames.forEach( ( seconds ) => mixer.update( seconds ) );
	return door.rotation.y;

}

expect( 'angle', doorAfter( [ 0.25, 4 ] ), doorAfter( Array( 17 ).fill( 0.25 ) ) );

const outline = new THREE.Shape().moveTo( - 4, 0 ).lineTo( - 4, - 3 ).bezierCurveTo( - 2, - 5, 2, - 5, 4, - 3 );
outline.absellipse( 0, 0, 4, 2, 0, Math.PI, false, 0.3 );
outline.holes.push( new THREE.Path().absarc( 0, - 2, 1, 0, 2 * Math.PI, true ) );
const scene = new THREE.Scene().add( new THREE.Mesh( new THREE.ExtrudeGeometry( outline, { depth: 0.5 } ) ) );
const loaded = new THREE.ObjectLoader().parse( JSON.parse( JSON.stringify( scene ) ) );
expect( 'top', ...[ loaded, scene ].map( ( each ) => new THREE.Box3().setFromObject( each ).max.y ) );
""",
)
