#!/usr/bin/env bash
# Trains both models from seeds, one on each of two cores. docs/model-card.md says what it needs.
#
# usage: training/recipe.sh CLIPS MRL.npz YUNET.onnx TEACHER_PYTHON WORK [--bfloat16]
#
# Each stage goes on from the last with more people. WORK/kept-out has the test models, and WORK/nobody those to ship.
set -euo pipefail
clips=$1 mrl=$2 yunet=$3 teacher=$4 work=$5
options=("${@:6}")

"$teacher" training/teacher.py "$clips" "$work/marks" "$yunet"
python -m training.chips "$clips" "$work/marks" "$yunet" "$work/chips"
python -m training.simulated "$work/chips"

stage() { # without whom, the eye model's steps, the face model's steps, the seed, the stage before
    local model steps=("$2" "$3") jobs=()
    for model in eye face; do
        python -m training.train "$model" "$work/chips" "$mrl" "$work/$1/$model.npz" --without "$1" \
            --steps "${steps[${#jobs[@]}]}" --seed "$4" ${5:+--start "$work/$5/$model.pt"} "${options[@]}" &
        jobs+=($!)
    done
    wait "${jobs[0]}"
    wait "${jobs[1]}"
}

rm -f "$work/chips/scenery-decoys.npy"
stage both 80000 30000 0
python -m training.decoys "$work/both" "$yunet" "$work/chips"
stage kept-out 80000 26000 1 both
stage nobody 50000 17000 2 kept-out
cp "$work"/nobody/{eye,face}.npz edge_tracker/tracking/weights/
