#!/usr/bin/env bash
# Trains both models from seeds, one on each of two cores. docs/model-card.md says what it needs.
#
# usage: training/recipe.sh CLIPS FACES MRL.npz YUNET.onnx MEDIAPIPE_PYTHON WORK
set -euo pipefail
clips=$1 faces=$2 mrl=$3 yunet=$4 mediapipe=$5 work=$6

"$mediapipe" training/landmarks.py "$clips" "$faces" "$work/marks" "$yunet"
python -m training.teacher "$faces" "$work/marks" "$work"
python -m training.chips "$clips" "$work/marks" "$yunet" "$work/chips"
python -m training.photographs "$faces" "$work/marks" "$work/teacher.npz" "$yunet" "$work/chips"
python -m training.simulated "$work/chips"

stage() { # its number, its pace, the eye model's steps, the face model's steps
    local model steps=("$3" "$4") jobs=() start=()
    for model in eye face; do
        (($1 == 0)) || start=(--start "$work/$(($1 - 1))/$model.npz")
        python -m training.train "$model" "$work/chips" "$mrl" "$work/$1/$model.npz" \
            --steps "${steps[${#jobs[@]}]}" --seed "$1" --pace "$2" "${start[@]}" &
        jobs+=($!)
    done
    wait "${jobs[0]}"
    wait "${jobs[1]}"
}

rm -f "$work/chips/scenery-decoys.npy"
stage 0 1 9000 9000
python -m training.decoys "$work/0" "$yunet" "$work/chips"
stage 1 0.8 32000 5000
stage 2 0.7 70000 30000
stage 3 0.3 13000 1000
python -m training.gaze "$work/chips" "$work/3" edge_tracker/tracking/weights/eye.npz
cp "$work/3/face.npz" edge_tracker/tracking/weights/
