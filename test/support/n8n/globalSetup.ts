import { installN8n, installPackage } from './install';

export default function setup() {
	installN8n();
	installPackage();
}
