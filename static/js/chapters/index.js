import "./data.js";
import "./explore.js";
import "./flags.js";
import "./geometry.js";
