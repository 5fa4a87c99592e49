from planted import BUGS
from support import changed, output

program = """
import assert from 'node:assert';
import * as THREE from './src/Three.js';

assert.equal( new THREE.Matrix4().makeScale( 1, 2, 3 ).getMaxScaleOnAxis(), 3 );

const object = new THREE.Object3D(), mixer = new THREE.AnimationMixer( object );
const clip = new THREE.AnimationClip( 'a', 1, [ new THREE.NumberKeyframeTrack( '.position[x]', [ 0, 1 ], [ 0, 1 ] ) ] );
const action = mixer.clipAction( clip ).setLoop( THREE.LoopRepeat, 3 ).play();
mixer.update( 3.5 );
assert( ! action.isRunning() );

assert.equal( new THREE.EllipseCurve( 0, 0, 1, 2, 0.5, 1, false, 0.25 ).toJSON().aRotation, 0.25 );
"""
output("node", "--input-type=module", stdin=program)
assert changed() == {path for path, _, _ in BUGS}, changed()
